# Saves the changes made to this shell since its rc files ran, as a script that reapplies them.
# The baseline stays in memory. Work that could affect the user's state is done in subshells.
# Our data is kept in arrays, which `set -a` cannot export. Locals are prefixed so that they shadow nothing.
# $1 is BASHOPTS as the rc files left it.
declare -A _lmx_old_settings=() _lmx_old_functions=()
# For what prompt hooks have changed: its definition before they first did so, and as they left it.
declare -A _lmx_unhooked=() _lmx_hooked=()
# The variables that are known to be saved. Matching a name against all the patterns is slow.
declare -A _lmx_kept=()
# Printing functions is slow, so one that comes unchanged from an unchanged file is watched by its place there.
_lmx_by_body=() _lmx_by_place=()
declare -A _lmx_saved=([serial]=0 [script]='' [changes]='' [functions]='' [set]=$SHELLOPTS [shopt]=$1)
# As of the last prompt.
_lmx_saved+=([all_settings]='' [all_functions]='' [names]='' [watched]='' [fingerprint]='' [withholds]='' [debugging]='')
_lmx_saved[restore_flags]='builtin set "-${_lmx_flags:--}"; builtin unset _lmx_flags'
_lmx_saver=$$

# Adds the pattern in the file $1 to the names that are never saved.
_lmx_add_unsaved() {
  local _lmx_pattern
  IFS= builtin read -r _lmx_pattern <"$1" || return
  _lmx_saved[unsaved]+=${_lmx_saved[unsaved]:+|}$_lmx_pattern
  _lmx_kept=() _lmx_saved[names]='' _lmx_saved[watched]='' _lmx_saved[fingerprint]=''
  builtin eval "_lmx_is_unsaved() { [[ ! \${_lmx_kept[\$1]-} ]] || return 1; case \$1 in ${_lmx_saved[unsaved]}) return 0 ;; esac; return 1; }"
}
_lmx_add_unsaved "$_lmx_dir/unsaved.bash"
# Lists the variables without the subshell that compgen would need.
printf -v _lmx_pattern '"${!%s@}" ' {A..Z} {a..z} _
eval "_lmx_find_variables() { _lmx_names=($_lmx_pattern); }"
unset _lmx_pattern

# Both lists have one "\036lmx KIND NAME\036DEFINITION" entry per item.
_lmx_list_settings() {
  local _lmx_name _lmx_names
  _lmx_find_variables
  for _lmx_name in "${_lmx_names[@]}"; do
    _lmx_is_unsaved "$_lmx_name" && continue
    builtin printf '\036lmx variable %s\036' "$_lmx_name"
    builtin declare -p "$_lmx_name"
  done
  for _lmx_name in "${!BASH_ALIASES[@]}"; do
    builtin printf '\036lmx alias %s\036%s\n' "$_lmx_name" "${BASH_ALIASES[$_lmx_name]}"
  done
  # Use the saved options, because a subshell's own differ from the user's.
  IFS=:
  builtin printf '\036lmx set %s\036on' ${_lmx_saved[set]}
  builtin printf '\036lmx shopt %s\036on' ${_lmx_saved[shopt]}
}

_lmx_list_functions() {
  local _lmx_name _lmx_names
  builtin set +o posix
  IFS=$'\n'
  { builtin declare -F && builtin printf '\0'; } 1<>"$_lmx_dir/names" &&
    builtin mapfile -d '' -n 1 _lmx_names <"$_lmx_dir/names" || _lmx_names=$(builtin declare -F)
  for _lmx_name in $_lmx_names; do
    _lmx_name=${_lmx_name#* * }
    [[ $_lmx_name == _lmx* ]] && continue
    builtin printf '\036lmx function %s\036' "$_lmx_name"
    # With -p, it adds a line for a function that is exported or read-only.
    builtin declare -pf -- "$_lmx_name"
  done
}

# Prints the list of settings or functions ($1), whatever options the user has set. For subshells only.
_lmx_list() {
  builtin set +aeuvxET -f
  builtin shopt -u nocasematch
  "_lmx_list_$1"
}

# Fills the caller's _lmx_now from the list of settings or functions ($1), or from the earlier list $2.
# For subshells only.
_lmx_survey() {
  builtin set +aeuvxET -f
  builtin shopt -u nocasematch
  local _lmx_all=${2-} _lmx_piece _lmx_key
  [[ $_lmx_all ]] || _lmx_all=$("_lmx_list_$1") || builtin exit
  LC_ALL=C IFS=$'\036'
  for _lmx_piece in ${_lmx_all#?}; do
    if [[ ${_lmx_piece:0:4} == 'lmx ' && ${_lmx_piece: -1} != $'\n' ]]; then
      _lmx_key=${_lmx_piece:4}
    else
      # A definition may contain the separator.
      _lmx_now[$_lmx_key]+=${_lmx_now[$_lmx_key]+$IFS}$_lmx_piece
    fi
  done
}

_lmx_saved[url]='://[^[:space:]:/@]*:[^[:space:]/]+@'
_lmx_has_password() {
  [[ $1 == *://* && $1 =~ ${_lmx_saved[url]} ]]
}

# Unlike _lmx_has_password, this leaves the user's BASH_REMATCH alone.
_lmx_may_have_password() {
  [[ $1 == *://*:*@* ]]
}

_lmx_print_baseline() {
  local -A _lmx_now=()
  local _lmx_key
  _lmx_survey "$@"
  for _lmx_key in "${!_lmx_now[@]}"; do
    # Keep passwords out of the baseline, which the user's `set >file` would write to disk.
    _lmx_has_password "${_lmx_now[$_lmx_key]}" && _lmx_now[$_lmx_key]=withheld
    builtin printf '[%s]=%s ' "${_lmx_key@Q}" "${_lmx_now[$_lmx_key]@Q}"
  done
}

# Splits the first list of settings or functions ($1) into items. This waits until it is needed, so that the shell
# starts sooner.
_lmx_read_baseline() {
  [[ ${_lmx_saved[first_$1]-} ]] || return 0
  builtin eval "_lmx_old_$1=($(_lmx_print_baseline "$1" "${_lmx_saved[first_$1]}"))"
  _lmx_saved[first_$1]=''
}

# Sets the caller's _lmx_names. A file saves a subshell. It gets names, but never values.
_lmx_read_names() {
  { builtin compgen -v -A function -X '_lmx*' && builtin printf '\0'; } 1<>"$_lmx_dir/names" &&
    builtin mapfile -d '' -n 1 _lmx_names <"$_lmx_dir/names"
}

# Sets the caller's _lmx_text to a text that differs after a change, and is much quicker to make than the lists.
# It changes nothing else, so it needs no subshell, which would cost more than the work.
_lmx_read_fingerprint() {
  local _lmx_names
  _lmx_read_names || return
  _lmx_text="$_lmx_names $1 $BASHOPTS ${PWD-} "
  builtin eval "${_lmx_saved[watched]}" || return
  [[ ! ${_lmx_by_body[0]-} ]] || _lmx_text+=$(builtin set +o posix; builtin declare -pf -- "${_lmx_by_body[@]}")
  [[ ${_lmx_by_place[0]-} ]] || return 0
  # With extdebug, declare prints the file and line of each definition.
  _lmx_saved[debugging]=yes
  builtin shopt -s extdebug
  { builtin declare -F -- "${_lmx_by_place[@]}"; builtin printf '\0'; } 1<>"$_lmx_dir/names"
  builtin shopt -u extdebug
  _lmx_saved[debugging]=''
  builtin mapfile -d '' -n 1 _lmx_names <"$_lmx_dir/names" && _lmx_text+=$_lmx_names
}

# For when Ctrl-C has interrupted _lmx_read_fingerprint.
_lmx_stop_debugging() {
  [[ ! ${_lmx_saved[debugging]} ]] || builtin shopt -u extdebug
  _lmx_saved[debugging]=''
}

# $1 is the user's SHELLOPTS. For subshells only.
_lmx_print_fingerprint() {
  local _lmx_text
  builtin set +aeuvxET
  _lmx_read_fingerprint "$1" || return
  LC_ALL=C
  while _lmx_has_password "$_lmx_text"; do _lmx_text=${_lmx_text/"$BASH_REMATCH"/withheld}; done
  builtin printf %s. "$_lmx_text"
}

_lmx_is_unchanged() {
  local _lmx_text
  [[ ${_lmx_saved[fingerprint]} ]] || return
  if [[ $- == *[aeuvxET]* || $BASHOPTS == *extdebug* || ${_lmx_saved[withholds]} ]]; then
    _lmx_text=$SHELLOPTS
    builtin test "$(_lmx_print_fingerprint "$_lmx_text")" = "${_lmx_saved[fingerprint]}"
  else
    _lmx_read_fingerprint "$SHELLOPTS" && builtin test "$_lmx_text." = "${_lmx_saved[fingerprint]}"
  fi
}

# Prints the commands that tell _lmx_read_fingerprint which variables, functions and files to look at.
_lmx_print_watched() {
  local -A _lmx_files=()
  local _lmx_name _lmx_names _lmx_entry _lmx_file _lmx_keys='' _lmx_values='' _lmx_bodies='' _lmx_places=''
  local _lmx_checks='' _lmx_start=$_lmx_dir/unsaved.bash
  builtin set +aeuvxET +o posix -f
  builtin shopt -u nocasematch
  _lmx_find_variables
  for _lmx_name in "${_lmx_names[@]}"; do
    _lmx_is_unsaved "$_lmx_name" && continue
    _lmx_keys+=" [$_lmx_name]=1" _lmx_values+=" \${$_lmx_name[@]@A}"
  done
  IFS=$'\n'
  _lmx_names=($(builtin compgen -A function -X '_lmx*'))
  ((${#_lmx_names[@]} == 0)) ||
    for _lmx_entry in $(builtin shopt -s extdebug; builtin declare -F -- "${_lmx_names[@]}"); do
      _lmx_name=${_lmx_entry%% *} _lmx_file=${_lmx_entry#* * }
      if [[ $_lmx_file == /* && -f $_lmx_file && $_lmx_file -ot $_lmx_start &&
        ${_lmx_saved[function_names]-} != *$'\n'"function $_lmx_name"$'\n'* ]]; then
        _lmx_places+=" ${_lmx_name@Q}" _lmx_files[$_lmx_file]=1
      else
        _lmx_bodies+=" ${_lmx_name@Q}"
      fi
    done
  for _lmx_file in "${!_lmx_files[@]}"; do _lmx_checks+="[[ ${_lmx_file@Q} -ot ${_lmx_start@Q} ]] && "; done
  builtin printf '_lmx_kept=(%s) _lmx_by_body=(%s) _lmx_by_place=(%s); _lmx_saved[watched]=%q' \
    "$_lmx_keys" "$_lmx_bodies" "$_lmx_places" "${_lmx_checks}_lmx_text+=\"\${BASH_ALIASES[@]@A}$_lmx_values\""
}

# Without a fingerprint, the next prompt compares everything.
_lmx_take_fingerprint() {
  local _lmx_print _lmx_names
  _lmx_read_names || return 0
  # Reading also fails once a function's file has been edited.
  builtin test "$_lmx_names" = "${_lmx_saved[names]}" && _lmx_print=$(_lmx_print_fingerprint "${_lmx_saved[set]}") || {
    builtin eval "$(_lmx_print_watched)"
    _lmx_print=$(_lmx_print_fingerprint "${_lmx_saved[set]}") || return 0
  }
  _lmx_saved[fingerprint]=$_lmx_print _lmx_saved[names]=$_lmx_names _lmx_saved[withholds]=''
  [[ $_lmx_print != *withheld* ]] || _lmx_saved[withholds]=yes
}

# Prints the commands that keep the effects of prompt hooks, such as direnv or a theme, out of the saved state.
# $1 and $2 are the lists of settings from before and after the hooks.
_lmx_print_hook_changes() {
  local -A _lmx_now=() _lmx_then=()
  local _lmx_key _lmx_from _lmx_to
  _lmx_survey settings "$1"
  for _lmx_key in "${!_lmx_now[@]}"; do _lmx_then[$_lmx_key]=${_lmx_now[$_lmx_key]}; done
  _lmx_now=()
  _lmx_survey settings "$2"
  for _lmx_key in "${!_lmx_then[@]}" "${!_lmx_now[@]}"; do
    _lmx_from=${_lmx_then[$_lmx_key]} _lmx_to=${_lmx_now[$_lmx_key]}
    [[ $_lmx_from != "$_lmx_to" ]] || continue
    _lmx_has_password "$_lmx_from" && _lmx_from=withheld
    _lmx_has_password "$_lmx_to" && _lmx_to=withheld
    _lmx_from=${_lmx_unhooked[$_lmx_key]-$_lmx_from}
    if [[ $_lmx_from == "$_lmx_to" && $_lmx_to != withheld ]]; then
      builtin printf 'builtin unset %q %q\n' "_lmx_unhooked[$_lmx_key]" "_lmx_hooked[$_lmx_key]"
    else
      builtin printf '_lmx_unhooked[%q]=%q _lmx_hooked[%q]=%q\n' "$_lmx_key" "$_lmx_from" "$_lmx_key" "$_lmx_to"
    fi
  done
}

# Prints the commands that add what prompt hooks did to functions to the baseline. $1 names the
# functions that the user has changed.
_lmx_print_hook_functions() {
  local -A _lmx_now=()
  local _lmx_key
  _lmx_survey functions
  for _lmx_key in "${!_lmx_now[@]}" "${!_lmx_old_functions[@]}"; do
    [[ ${_lmx_now[$_lmx_key]} != "${_lmx_old_functions[$_lmx_key]}" && $1 != *$'\n'"$_lmx_key"$'\n'* ]] || continue
    _lmx_has_password "${_lmx_now[$_lmx_key]}" && _lmx_now[$_lmx_key]=withheld
    builtin printf '_lmx_old_functions[%q]=%q\n' "$_lmx_key" "${_lmx_now[$_lmx_key]}"
  done
}

# Appends to _lmx_script the command that defines "KIND NAME" ($1) as $2, or removes it if $2 is empty.
_lmx_redo() {
  local _lmx_kind=${1%% *} _lmx_name=${1#* } _lmx_line _lmx_value=${2%$'\n'}
  _lmx_name=${_lmx_name@Q}
  case $_lmx_kind,${2:+defined} in
    variable,*) _lmx_line="builtin unset -n $_lmx_name; builtin unset -v $_lmx_name${2:+; $_lmx_value}" ;;
    function,) _lmx_line="builtin unset -f -- $_lmx_name" ;;
    function,*) _lmx_line="builtin eval ${_lmx_value@Q}" ;;
    alias,) _lmx_line="builtin unalias -- $_lmx_name" ;;
    alias,*) _lmx_line="builtin alias -- $_lmx_name=${_lmx_value@Q}" ;;
    set,) _lmx_line="builtin set +o $_lmx_name" ;;
    set,*) _lmx_line="builtin set -o $_lmx_name" ;;
    shopt,) _lmx_line="builtin shopt -u $_lmx_name" ;;
    shopt,*) _lmx_line="builtin shopt -s $_lmx_name" ;;
  esac
  _lmx_script[${3-$_lmx_kind}]+=$_lmx_line$'\n'
  _lmx_script[names]+=$1$'\n'
}

# Takes the changes of prompt hooks out of the caller's _lmx_now. The new shell's hooks make them again, so a
# variable that the user has changed since is set after those have run.
_lmx_undo_hook_changes() {
  local _lmx_key _lmx_value
  for _lmx_key in "${!_lmx_hooked[@]}"; do
    _lmx_value=${_lmx_now[$_lmx_key]}
    if [[ $_lmx_value != "${_lmx_hooked[$_lmx_key]}" ]]; then
      [[ $_lmx_key == variable* ]] || continue
      _lmx_has_password "$_lmx_value" || _lmx_redo "$_lmx_key" "${_lmx_value/#declare/declare -g}" overrides
    fi
    _lmx_now[$_lmx_key]=${_lmx_unhooked[$_lmx_key]}
    [[ ${_lmx_now[$_lmx_key]} != withheld ]] || _lmx_now[$_lmx_key]=${_lmx_old_settings[$_lmx_key]}
  done
}

# Fills the caller's _lmx_script with what has changed in the settings or functions ($1).
_lmx_compare() {
  local -A _lmx_now=()
  local -n _lmx_old=_lmx_old_$1
  local _lmx_key
  _lmx_survey "$@"
  [[ $1 == functions ]] || _lmx_undo_hook_changes
  for _lmx_key in "${!_lmx_old[@]}"; do
    [[ ${_lmx_now[$_lmx_key]+present} || ! ${_lmx_old[$_lmx_key]} ]] || _lmx_redo "$_lmx_key" ''
  done
  for _lmx_key in "${!_lmx_now[@]}"; do
    builtin test "${_lmx_now[$_lmx_key]}" = "${_lmx_old[$_lmx_key]}" ||
      _lmx_has_password "${_lmx_now[$_lmx_key]}" || _lmx_redo "$_lmx_key" "${_lmx_now[$_lmx_key]}"
  done
}

# Prints the names of the changed functions, a separator, and the script that changes them.
_lmx_print_functions() {
  local -A _lmx_script=()
  _lmx_compare functions
  builtin printf '\n%s\035%s' "${_lmx_script[names]}" "${_lmx_script[function]}"
}

# Completions define hundreds of functions. Comparing them all at once is five times faster than one by one.
_lmx_functions_are_same() {
  builtin test "$(_lmx_list functions)" = "${_lmx_saved[all_functions]}"
}

# Prints the functions that the user has changed, a separator, and the list of settings. Or only `unchanged`.
_lmx_print_before_hooks() {
  local -A _lmx_script=()
  _lmx_stop_debugging
  if [[ ${_lmx_saved[all_settings]} ]] && _lmx_is_unchanged; then
    builtin printf unchanged
    return
  fi
  _lmx_saved[set]=$SHELLOPTS _lmx_saved[shopt]=$BASHOPTS
  builtin set +aeuvxET -f
  builtin shopt -u nocasematch
  if _lmx_functions_are_same; then
    builtin printf same
  else
    (_lmx_read_baseline functions && _lmx_compare functions && builtin printf '\n%s' "${_lmx_script[names]}")
  fi
  builtin printf '\035'
  _lmx_list_settings
}

# $1 is what _lmx_print_before_hooks printed, and $2 is the current list of settings.
_lmx_exclude_hook_changes() {
  local _lmx_changed=${1%%$'\035'*}
  local _lmx_earlier=${1:${#_lmx_changed}+1}
  [[ $1 != unchanged ]] || _lmx_changed=same _lmx_earlier=${_lmx_saved[all_settings]}
  builtin test "$_lmx_earlier" = "$2" || builtin eval "$(_lmx_print_hook_changes "$_lmx_earlier" "$2")"
  if [[ $_lmx_changed == same ]]; then
    ! _lmx_functions_are_same || return 0
    _lmx_changed=${_lmx_saved[function_names]-}
  fi
  _lmx_read_baseline functions
  builtin eval "$(_lmx_print_hook_functions "$_lmx_changed")"
}

# Prints the commands that redo the changes in the list of settings $1, and those of the functions.
_lmx_print_changes() {
  local -A _lmx_script=()
  _lmx_compare settings "$1"
  # Functions are printed with their aliases expanded, and may need extglob to be read.
  builtin printf '%s\n' "_lmx_overrides=(${_lmx_script[overrides]@Q})" \
    '_lmx_shopt=$(builtin shopt -p extglob expand_aliases)' \
    'builtin shopt -s extglob; builtin shopt -u expand_aliases' \
    "${_lmx_script[variable]}${_lmx_saved[functions]}" "${_lmx_script[alias]}" \
    'builtin eval "$_lmx_shopt"; builtin unset _lmx_shopt' "${_lmx_saved[restore_flags]}" \
    "{ ${_lmx_script[shopt]}${_lmx_script[set]} builtin :; }"
}

# Compares the shell with its baseline, item by item. $1 is what _lmx_print_before_hooks printed, if anything.
_lmx_find_changes() {
  local _lmx_settings
  _lmx_saved[set]=$SHELLOPTS _lmx_saved[shopt]=$BASHOPTS _lmx_saved[fingerprint]=''
  _lmx_read_baseline settings
  _lmx_settings=$(_lmx_list settings) || return
  [[ ! $1 ]] || _lmx_exclude_hook_changes "$1" "$_lmx_settings" || return
  if [[ ${_lmx_overrides[0]-} ]]; then
    builtin eval "${_lmx_overrides[0]}"
    _lmx_overrides=()
    _lmx_settings=$(_lmx_list settings) || return
  fi
  if ! _lmx_functions_are_same; then
    _lmx_read_baseline functions
    _lmx_saved[next]=$(_lmx_print_functions) || return
    _lmx_saved[function_names]=${_lmx_saved[next]%%$'\035'*}
    _lmx_saved[functions]=${_lmx_saved[next]:${#_lmx_saved[function_names]}+1}
    _lmx_saved[all_functions]=$(_lmx_list functions) _lmx_saved[names]=''
  fi
  _lmx_saved[changes]=$(_lmx_print_changes "$_lmx_settings") || return
  _lmx_saved[all_settings]=''
  # More copies of a huge state would cost more than they save.
  ((${#_lmx_settings} < 1000000)) || return 0
  _lmx_may_have_password "$_lmx_settings" || _lmx_saved[all_settings]=$_lmx_settings
  # A subshell would forget it.
  [[ ${_lmx_in_subshell-} ]] || _lmx_take_fingerprint
}

# Whether the changes that were last found still hold. $1 is what _lmx_print_before_hooks printed, if anything.
_lmx_changes_are_known() {
  if ((_lmx_prompts == 1)); then
    [[ ! $1 && ! -s $_lmx_dir/handed.bash ]]
  else
    [[ ${1:-unchanged} == unchanged ]] && _lmx_is_unchanged
  fi
}

# $1 is the last exit code, and $2 is what _lmx_print_before_hooks printed, if the user has prompt hooks.
# snapshots.ts reads the files.
_lmx_save() {
  _lmx_stop_debugging
  _lmx_changes_are_known "$2" || _lmx_find_changes "$2" || return
  # The rc files' `set -e` would end the loading shell, and their `set -a` would export everything.
  _lmx_saved[next]='_lmx_flags=${-//[^ae]}; builtin set +ae'"
builtin cd -- ${PWD@Q}
_lmx_loaded_status=$1
${_lmx_saved[changes]:-${_lmx_saved[restore_flags]}}"
  builtin test "${_lmx_saved[next]}" != "${_lmx_saved[script]}" || return 0
  # A subshell cannot remember the serial.
  local _lmx_serial=$((${_lmx_in_subshell:-0} ? _lmx_prompts : _lmx_saved[serial] + 1))
  builtin printf '%s\0' "$_lmx_serial" bash "${PWD-}" "${_lmx_saved[next]}" "$_lmx_serial" \
    >|"$_lmx_dir/saved.$((_lmx_serial % 2))" || return
  _lmx_saved[serial]=$_lmx_serial _lmx_saved[script]=${_lmx_saved[next]}
  # The files left by an earlier shell are now out of date.
  ((_lmx_serial > 1)) || builtin : >|"$_lmx_dir/saved.0" >|"$_lmx_dir/handed.bash"
}

_lmx_saved[first_settings]=$(_lmx_list settings)
_lmx_saved[first_functions]=$(_lmx_list functions)
_lmx_saved[all_functions]=${_lmx_saved[first_functions]}
! _lmx_may_have_password "${_lmx_saved[first_settings]}" || _lmx_read_baseline settings
