# Saves what commands change in this shell, as a script that reapplies it. The shell is compared before and after
# each command, so nothing that a prompt hook sets up is saved. Locals are prefixed so that they shadow nothing.
# Each list has one element per item, so that zsh can subtract whole lists, which is much faster than a loop.
zmodload zsh/parameter
typeset -ga _lmx_old_{variables,functions,aliases,options} _lmx_outside_direnv _lmx_unsaved
# By "KIND NAME": the commands that redo a change, and the item's definition before and after it. A variable that
# was changed while direnv had a directory loaded has the kind `direnv`, because it may be built on direnv's value.
typeset -gA _lmx_changes _lmx_original _lmx_latest
typeset -gA _lmx_saved=(serial 0 script '' measuring '' direnv '')
typeset -g _lmx_saver=$$
_lmx_unsaved=("($(<$_lmx_dir/unsaved.zsh))")
_lmx_add_unsaved() {
  builtin emulate -LR zsh
  _lmx_unsaved=("($_lmx_unsaved[1]|$(<$1))")
}

typeset -g _lmx_password_url='*://[^[:space:]:/@]#:[^[:space:]/]##@*'
typeset -g _lmx_unsaved_functions='(_lmx*|TRAP*|_zsh_*|_p9k_*|*gitstatus*)'
_lmx_has_password() { [[ $1 == $~_lmx_password_url ]] }

# For subshells only. Without +H, a variable that hides its value would be printed as empty.
_lmx_print_variables() {
  local -a _lmx_hiding=(${(k)parameters[(R)*hideval*]})
  builtin typeset -g +H -- _lmx_hiding ${_lmx_hiding:*_lmx_names}
  builtin typeset -p -- $_lmx_names
  builtin print end
}

# Fills the caller's _lmx_names and _lmx_variables.
_lmx_survey_variables() {
  local _lmx_line
  # Excludes the parameters that zsh and its modules compute.
  _lmx_names=(${(k)parameters[(R)^(undefined|*readonly*special*|*hide-*special*)]})
  _lmx_names=(${${(M)_lmx_names:#[[:IDENT:]]##}:#(<->|${~_lmx_unsaved[1]})})
  _lmx_variables=(${(f)"$(_lmx_print_variables)"})
  [[ $_lmx_variables[-1] == end ]] || return
  _lmx_variables[-1]=()
  # Keep passwords out of our own variables, which the user's `set >file` would write to disk.
  for _lmx_line in ${(M)_lmx_variables:#$~_lmx_password_url}; do
    _lmx_variables[(ie)$_lmx_line]=${_lmx_line%%=*}=://withheld:withheld@
  done
}

# Also fills the caller's _lmx_functions and _lmx_aliases.
_lmx_survey() {
  local -a _lmx_part
  local _lmx_kind
  _lmx_survey_variables || return
  # Filtered by name first, because printing a large theme's functions is slow.
  local MATCH MBEGIN MEND
  _lmx_functions=(${${${(k)functions}:#$~_lmx_unsaved_functions}/(#m)*/$MATCH$_lmx_nul$functions[$MATCH]})
  for _lmx_kind in aliases galiases saliases; do
    _lmx_part=("${(@Pkv)_lmx_kind}")
    (($#_lmx_part)) || continue
    builtin printf -v _lmx_part "$_lmx_kind"'\0%s\0%s' "${(@)_lmx_part}"
    _lmx_aliases+=("${(@)_lmx_part}")
  done
}

# Records that "KIND NAME" ($1) changed from the definition $2 to $3, and that the other arguments redo this.
# Without any, or if the item is back to its original definition, nothing is saved for it.
_lmx_note() {
  ((${+_lmx_original[$1]})) || _lmx_original[$1]=$2
  _lmx_changes[$1]='' _lmx_latest[$1]=$3
  [[ $3 != "$_lmx_original[$1]" ]] || return 0
  local _lmx_command
  # Each command gets its own eval, so that an error does not abort the rest of the script.
  for _lmx_command in ${@[4,-1]}; do _lmx_changes[$1]+="builtin eval ${(qq)_lmx_command}"$'\n'; done
}

# Groups `typeset -p` lines by name in the associative array $1. Tied variables, such as PATH and path, have a line
# each, and both lines have both names.
_lmx_group_variables() {
  local _lmx_line _lmx_key
  for _lmx_line in ${@[2,-1]}; do
    _lmx_key=${(j: :)${${${(s: :)${_lmx_line%%=*}}[2,-1]}:#(-*|<->)}}
    builtin eval $1'[$_lmx_key]+=$_lmx_line$_lmx_newline'
  done
}

_lmx_note_variables() {
  local _lmx_key _lmx_name _lmx_kind=${${DIRENV_DIFF:+direnv}:-variable}
  local -a _lmx_own _lmx_commands
  local -A _lmx_before _lmx_after
  _lmx_group_variables _lmx_before ${_lmx_old_variables:|_lmx_variables}
  _lmx_group_variables _lmx_after ${_lmx_variables:|_lmx_old_variables}
  for _lmx_key in ${(k)_lmx_before} ${(k)_lmx_after}; do
    _lmx_own=(${(s: :)_lmx_key}) _lmx_commands=(${(f)_lmx_after[$_lmx_key]})
    if (($#_lmx_commands == 0)); then
      ((${+parameters[$_lmx_own[1]]})) || _lmx_commands=("builtin unset $_lmx_key")
    elif [[ -n ${_lmx_own:|_lmx_names} ]]; then
      continue
    elif [[ $parameters[$_lmx_own[1]] != *special* ]]; then
      _lmx_commands=("builtin unset $_lmx_key" $_lmx_commands)
    fi
    for _lmx_name in $_lmx_own; do
      ! _lmx_has_password "$_lmx_after[$_lmx_key] ${(P)_lmx_name}" || _lmx_commands=()
    done
    _lmx_note "$_lmx_kind $_lmx_key" "$_lmx_before[$_lmx_key]" "$_lmx_after[$_lmx_key]" $_lmx_commands
  done
}

# After direnv has loaded or unloaded a directory: forgets the changes that it overwrote, and keeps the others as
# ordinary ones.
_lmx_follow_direnv() {
  [[ $DIRENV_WATCHES != "$_lmx_saved[direnv]" ]] || return 0
  _lmx_saved[direnv]=$DIRENV_WATCHES
  local _lmx_key _lmx_kept
  local -a _lmx_lines
  for _lmx_key in ${(k)_lmx_changes[(I)direnv *]}; do
    _lmx_lines=(${(f)_lmx_latest[$_lmx_key]}) _lmx_kept="variable ${_lmx_key#* }"
    if [[ -n $_lmx_changes[$_lmx_key] && -z ${_lmx_lines:|_lmx_variables} ]] &&
      (($#_lmx_lines || !${+parameters[${_lmx_key##* }]})); then
      ((${+_lmx_original[$_lmx_kept]})) || _lmx_original[$_lmx_kept]=$_lmx_original[$_lmx_key]
      _lmx_changes[$_lmx_kept]=$_lmx_changes[$_lmx_key]
    fi
    builtin unset "_lmx_changes[$_lmx_key]" "_lmx_original[$_lmx_key]"
  done
}

# These two run around direnv's hook during `cd`. They apply its changes to the picture from before the command.
_lmx_before_direnv() {
  builtin emulate -LR zsh -o extended_glob
  local -a _lmx_names _lmx_variables
  ((ZSH_SUBSHELL)) || _lmx_survey_variables 2>/dev/null
  _lmx_outside_direnv=($_lmx_variables)
}

_lmx_after_direnv() {
  builtin emulate -LR zsh -o extended_glob
  local -a _lmx_names _lmx_variables _lmx_gone
  (($#_lmx_outside_direnv)) && _lmx_survey_variables 2>/dev/null || return 0
  _lmx_gone=(${_lmx_outside_direnv:|_lmx_variables})
  _lmx_old_variables=(${_lmx_old_variables:|_lmx_gone} ${_lmx_variables:|_lmx_outside_direnv})
}

_lmx_note_functions() {
  local _lmx_entry _lmx_name _lmx_file _lmx_command
  local -A _lmx_before _lmx_after
  for _lmx_entry in ${_lmx_old_functions:|_lmx_functions}; do
    _lmx_before[${_lmx_entry[1,${_lmx_entry[(i)$_lmx_nul]}-1]}]=$_lmx_entry
  done
  for _lmx_entry in ${_lmx_functions:|_lmx_old_functions}; do
    _lmx_after[${_lmx_entry[1,${_lmx_entry[(i)$_lmx_nul]}-1]}]=$_lmx_entry
  done
  for _lmx_name in ${(k)_lmx_before} ${(k)_lmx_after}; do
    _lmx_entry=$_lmx_after[$_lmx_name] _lmx_file=$functions_source[$_lmx_name] _lmx_command=''
    if [[ -z $_lmx_entry ]]; then
      _lmx_command="builtin unfunction -- ${(qq)_lmx_name}"
    elif [[ $_lmx_entry == $_lmx_name$_lmx_nul'builtin autoload -X'* ]]; then
      _lmx_command="builtin autoload -Uz -- ${(qq)${_lmx_file:-$_lmx_name}}"
    elif [[ -n $_lmx_file ]] && ((${fpath[(Ie)${_lmx_file:h}]})); then
      # Autoloading a function on first use does not count as a change.
      [[ -z $_lmx_before[$_lmx_name] && ${_lmx_file:t} == $_lmx_name ]] || continue
      _lmx_command="builtin autoload -Uz -- ${(qq)_lmx_file}"
    elif ! _lmx_has_password $_lmx_entry; then
      _lmx_command="function ${(q)_lmx_name} {"$'\n'"$functions[$_lmx_name]"$'\n}'
    fi
    _lmx_note "function $_lmx_name" "$_lmx_before[$_lmx_name]" "$_lmx_entry" $_lmx_command
  done
}

_lmx_note_aliases() {
  local _lmx_entry _lmx_key _lmx_command
  local -a _lmx_fields
  local -A _lmx_before _lmx_after _lmx_flag=(galiases -g saliases -s)
  for _lmx_entry in ${_lmx_old_aliases:|_lmx_aliases}; do
    _lmx_before[${_lmx_entry%$_lmx_nul*}]=$_lmx_entry
  done
  for _lmx_entry in ${_lmx_aliases:|_lmx_old_aliases}; do
    _lmx_after[${_lmx_entry%$_lmx_nul*}]=$_lmx_entry
  done
  for _lmx_key in ${(k)_lmx_before} ${(k)_lmx_after}; do
    _lmx_entry=$_lmx_after[$_lmx_key] _lmx_command=''
    _lmx_fields=("${(@0)${_lmx_entry:-$_lmx_key}}")
    if [[ -z $_lmx_entry ]]; then
      _lmx_command="builtin unalias ${${_lmx_flag[$_lmx_fields[1]]}:#-g} -- ${(qq)_lmx_fields[2]}"
    elif ! _lmx_has_password $_lmx_entry; then
      _lmx_command="builtin alias $_lmx_flag[$_lmx_fields[1]] -- ${(qq)_lmx_fields[2]}=${(qq)_lmx_fields[3]}"
    fi
    # Ordinary and global aliases share their names.
    _lmx_note "alias ${_lmx_fields[1]#g} $_lmx_fields[2]" "$_lmx_before[$_lmx_key]" "$_lmx_entry" $_lmx_command
  done
}

_lmx_note_options() {
  local _lmx_entry _lmx_name
  for _lmx_entry in ${_lmx_options:|_lmx_old_options}; do
    _lmx_name=${_lmx_entry% *}
    _lmx_note "option $_lmx_name" "${_lmx_old_options[(r)$_lmx_name *]}" $_lmx_entry \
      "_lmx_loaded_options+=(${${(M)_lmx_entry:#* off}:+no}$_lmx_name)"
  done
}

_lmx_write() {
  local _lmx_serial=$((_lmx_saved[serial] + 1))
  builtin printf '%s\0' $_lmx_serial zsh "$PWD" $1 $_lmx_serial >|$_lmx_dir/saved.$((_lmx_serial % 2)) || return
  _lmx_saved[serial]=$_lmx_serial _lmx_saved[script]=$1
  ((_lmx_serial > 1)) || { builtin : >|$_lmx_dir/saved.0 && builtin : >|$_lmx_dir/handed.zsh }
}

# $1 is `begin` or `end`. The rest are the user's options, each with its value.
_lmx_record() {
  builtin emulate -LR zsh -o extended_glob -o no_aliases
  # After an interrupted `end`, the earlier picture is kept, so that the next one covers both commands.
  [[ $1,$_lmx_saved[measuring] == (begin,|end,yes) ]] || return 0
  local -a _lmx_names _lmx_variables _lmx_functions _lmx_aliases _lmx_options
  local _lmx_nul=$'\0' _lmx_newline=$'\n'
  builtin printf -v _lmx_options '%s %s' ${@[2,-1]}
  _lmx_survey || return
  _lmx_follow_direnv
  if [[ $1 == begin ]]; then
    _lmx_old_variables=($_lmx_variables) _lmx_old_functions=($_lmx_functions)
    _lmx_old_aliases=($_lmx_aliases) _lmx_old_options=($_lmx_options) _lmx_saved[measuring]=yes
    return
  fi
  _lmx_note_variables
  _lmx_note_functions
  _lmx_note_aliases
  _lmx_note_options
  _lmx_saved[measuring]=''
}

# Adds the changes whose keys match $1 to the caller's _lmx_script, after the command $2 if there are any.
_lmx_append() {
  local _lmx_key _lmx_part
  for _lmx_key in ${(oM)${(k)_lmx_changes}:#$~1}; do _lmx_part+=$_lmx_changes[$_lmx_key]; done
  _lmx_script+=${_lmx_part:+${2:+$2$'\n'}$_lmx_part}
}

# $1 is the last exit code. snapshots.ts reads the files.
_lmx_save() {
  builtin emulate -LR zsh -o extended_glob
  [[ -z $_lmx_saved[measuring] ]] || return
  local _lmx_script="builtin cd -q -- ${(qq)PWD}"$'\n'"_lmx_loaded_status=$1"$'\n'
  # direnv must load on top of the ordinary variables, or it would put back the wrong values when it unloads.
  _lmx_append 'variable *~* OLDPWD' '_lmx_direnv_for /'
  _lmx_script+=$'_lmx_direnv_for $PWD\n'
  _lmx_append 'variable OLDPWD'
  _lmx_append '(direnv|function|alias|option) *'
  [[ $_lmx_script == "$_lmx_saved[script]" ]] || _lmx_write $_lmx_script
}
