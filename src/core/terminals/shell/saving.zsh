# The zsh version of saving.bash. See that file for explanations. Each list has one element per item, so that
# zsh can subtract whole lists, which is much faster than a loop.
zmodload zsh/parameter
typeset -ga _lmx_old_{names,variables,functions,aliases,options} _lmx_unsaved
typeset -gA _lmx_saved=(serial 0 script '')
typeset -g _lmx_saver=$$
_lmx_unsaved=("($(<$_lmx_dir/unsaved.zsh))")

typeset -g _lmx_password_url='*://[^[:space:]:/@]#:[^[:space:]/]##@*'
_lmx_has_password() { [[ $1 == $~_lmx_password_url ]] }

# For subshells only. Without +H, a variable that hides its value would be printed as empty.
_lmx_print_variables() {
  local -a _lmx_hiding=(${(k)parameters[(R)*hideval*]})
  builtin typeset -g +H -- _lmx_hiding ${_lmx_hiding:*_lmx_names}
  builtin typeset -p -- $_lmx_names
  builtin print end
}

# Fills the caller's _lmx_names, _lmx_variables, _lmx_functions and _lmx_aliases.
_lmx_survey() {
  local -a _lmx_part
  local _lmx_kind
  # Excludes the parameters that zsh and its modules compute.
  _lmx_names=(${(k)parameters[(R)^(undefined|*readonly*special*|*hide-*special*)]})
  _lmx_names=(${${(M)_lmx_names:#[[:IDENT:]]##}:#(<->|${~_lmx_unsaved[1]})})
  _lmx_variables=(${(f)"$(_lmx_print_variables)"})
  [[ $_lmx_variables[-1] == end ]] || return
  _lmx_variables[-1]=()
  builtin printf -v _lmx_functions '%s\0%s' "${(@kv)functions}"
  for _lmx_kind in aliases galiases saliases; do
    _lmx_part=("${(@Pkv)_lmx_kind}")
    (($#_lmx_part)) || continue
    builtin printf -v _lmx_part "$_lmx_kind"'\0%s\0%s' "${(@)_lmx_part}"
    _lmx_aliases+=("${(@)_lmx_part}")
  done
}

# Each command gets its own eval, so that an error does not abort the rest of the script.
_lmx_redo() { _lmx_script+=("builtin eval ${(qq)1}") }

_lmx_redo_variables() {
  local _lmx_line _lmx_name
  local -a _lmx_own _lmx_lines
  for _lmx_name in ${_lmx_old_names:|_lmx_names}; do
    ((${+parameters[$_lmx_name]})) || _lmx_redo "builtin unset $_lmx_name"
  done
  for _lmx_line in ${_lmx_variables:|_lmx_old_variables}; do
    # Tied variables, such as PATH and path, share one line that has both names and their value.
    _lmx_own=(${${${(s: :)${_lmx_line%%=*}}[2,-1]}:#(-*|<->)})
    [[ -z ${_lmx_own:|_lmx_names} ]] || continue
    for _lmx_name in $_lmx_own; do
      _lmx_has_password "$_lmx_line ${(P)_lmx_name}" && continue 2
    done
    [[ $parameters[$_lmx_own[1]] == *special* ]] || _lmx_redo "builtin unset $_lmx_own"
    _lmx_lines+=($_lmx_line)
  done
  for _lmx_line in $_lmx_lines; do _lmx_redo $_lmx_line; done
}

_lmx_redo_functions() {
  local _lmx_entry _lmx_name _lmx_file
  local -a _lmx_gone=(${_lmx_old_functions:|_lmx_functions}) _lmx_new=(${_lmx_functions:|_lmx_old_functions})
  local -A _lmx_was_known
  for _lmx_entry in $_lmx_gone; do
    _lmx_name=${_lmx_entry[1,${_lmx_entry[(i)$_lmx_nul]}-1]}
    _lmx_was_known[$_lmx_name]=yes
    ((${+functions[$_lmx_name]})) || _lmx_redo "builtin unfunction -- ${(qq)_lmx_name}"
  done
  for _lmx_entry in $_lmx_new; do
    _lmx_name=${_lmx_entry[1,${_lmx_entry[(i)$_lmx_nul]}-1]}
    [[ $_lmx_name != (_lmx*|TRAP*|_zsh_*|_p9k_*) ]] || continue
    _lmx_file=$functions_source[$_lmx_name]
    if [[ $_lmx_entry == $_lmx_name$_lmx_nul'builtin autoload -X'* ]]; then
      _lmx_redo "builtin autoload -Uz -- ${(qq)${_lmx_file:-$_lmx_name}}"
    elif [[ -n $_lmx_file ]] && ((${fpath[(Ie)${_lmx_file:h}]})); then
      # Autoloading a function on first use does not count as a change.
      [[ -n $_lmx_was_known[$_lmx_name] || ${_lmx_file:t} != $_lmx_name ]] ||
        _lmx_redo "builtin autoload -Uz -- ${(qq)_lmx_file}"
    elif ! _lmx_has_password $_lmx_entry; then
      _lmx_redo "function ${(q)_lmx_name} {"$'\n'"$functions[$_lmx_name]"$'\n}'
    fi
  done
}

_lmx_redo_aliases() {
  local _lmx_entry
  local -a _lmx_fields
  local -A _lmx_flag=(galiases -g saliases -s)
  for _lmx_entry in ${_lmx_old_aliases:|_lmx_aliases}; do
    _lmx_fields=("${(@0)_lmx_entry}")
    _lmx_redo "builtin unalias ${${_lmx_flag[$_lmx_fields[1]]}:#-g} -- ${(qq)_lmx_fields[2]}"
  done
  for _lmx_entry in ${_lmx_aliases:|_lmx_old_aliases}; do
    _lmx_fields=("${(@0)_lmx_entry}")
    _lmx_has_password $_lmx_entry ||
      _lmx_redo "builtin alias $_lmx_flag[$_lmx_fields[1]] -- ${(qq)_lmx_fields[2]}=${(qq)_lmx_fields[3]}"
  done
}

_lmx_write() {
  local _lmx_serial=$((_lmx_saved[serial] + 1))
  builtin printf '%s\0' $_lmx_serial zsh "$PWD" $1 $_lmx_serial >|$_lmx_dir/saved.$((_lmx_serial % 2)) || return
  _lmx_saved[serial]=$_lmx_serial _lmx_saved[script]=$1
  ((_lmx_serial > 1)) || { builtin : >|$_lmx_dir/saved.0 && builtin : >|$_lmx_dir/handed.zsh }
}

# $1 is the last exit code, or `baseline`. The rest are the user's options, each with its value.
_lmx_record() {
  builtin emulate -LR zsh
  builtin setopt extended_glob no_aliases
  local -a _lmx_names _lmx_variables _lmx_functions _lmx_aliases _lmx_options _lmx_script
  local _lmx_nul=$'\0' _lmx_entry
  builtin printf -v _lmx_options '%s %s' ${@[2,-1]}
  _lmx_survey || return
  if [[ $1 == baseline ]]; then
    _lmx_old_names=($_lmx_names) _lmx_old_functions=($_lmx_functions) _lmx_old_aliases=($_lmx_aliases)
    _lmx_old_variables=(${_lmx_variables:#$~_lmx_password_url}) _lmx_old_options=($_lmx_options)
    return
  fi
  _lmx_script=("builtin cd -q -- ${(qq)PWD}" "_lmx_loaded_status=$1")
  _lmx_redo_variables
  _lmx_redo_functions
  _lmx_redo_aliases
  for _lmx_entry in ${_lmx_options:|_lmx_old_options}; do
    _lmx_script+=("_lmx_loaded_options+=(${${(M)_lmx_entry:#* off}:+no}${_lmx_entry% *})")
  done
  _lmx_entry=${(F)_lmx_script}
  [[ $_lmx_entry == "$_lmx_saved[script]" ]] || _lmx_write $_lmx_entry
}

_lmx_save() { _lmx_record "$1" "${(@kv)options[@]}" }
