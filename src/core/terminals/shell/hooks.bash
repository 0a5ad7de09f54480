# Tells leasemux where a command's output starts and ends, and whether the shell is at a prompt.
# $1 is the directory for this terminal's state. This file must work in bash 3.2.
_lmx_dir=$1 _lmx_nonce='' _lmx_running=0 _lmx_obstacle='' _lmx_locked='' _lmx_began=0
_lmx_version=$((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1]))
: "${_lmx_prompts:=0}"
# Exported, so that leasemux can tell when exec has replaced this shell with one that has no hooks.
export _LMX_HOOKS=$$-$RANDOM
# Our additions to the prompt variables do nothing without these, so a child shell can inherit them.
export -n _lmx_dir
_lmx_hook=(_lmx_prompt)

# Takes the phase, the status, a detail and what is known about the draft. state.ts reads the file.
_lmx_state() {
  local accent='é' draft=
  ((_lmx_version >= 400)) || draft=${4-unreadable}
  printf '%s\n' "$1 $2 $_lmx_prompts $_LMX_HOOKS ${#accent}" "${3-}" "$draft" 2>/dev/null >|"$_lmx_dir/state.$$" || :
}

# `_lmx NONCE [visible]` starts a run, and `_lmx` ends it. Both keep $?.
_lmx() {
  local status=$?
  if [ $# -gt 0 ]; then
    _lmx_nonce=$1 _lmx_running=1 _lmx_format='\033]7701;%s;%s\007'
    [ $# -eq 1 ] || _lmx_format='[lmx %s %s]\n'
    [ ! -s "$_lmx_dir/unsaved.more" ] || { _lmx_add_unsaved "$_lmx_dir/unsaved.more" && : >|"$_lmx_dir/unsaved.more"; } || :
    _lmx_state busy 0
    printf "$_lmx_format" "$_lmx_nonce" start >/dev/tty
  else
    _lmx_end "$status"
    _lmx_attach
  fi
  [[ $- == *e* ]] || return "$status"
} 2>/dev/null

_lmx_end() {
  ((_lmx_running)) || return 0
  _lmx_state ending "$1"
  printf "$_lmx_format" "$_lmx_nonce" "${2-end}=$1" >/dev/tty
  _lmx_running=0
}

# Records the status $1 of the command line that has just ended, if there was one. last-command.ts reads the file.
_lmx_note_command() {
  ((_lmx_began)) || return 0
  local now=${EPOCHREALTIME-}
  ((_lmx_version >= 500)) || printf -v now '%(%s)T000000' -1
  printf '%s\n' "$_lmx_prompts $1 $(((10#0${now//[^0-9]/} - _lmx_began) / 1000))" 1<>"$_lmx_dir/ended.$$" || :
  _lmx_began=0
}

# Runs in a subshell before the user's prompt hooks, and prints what saving.bash needs to tell their changes
# from the command's.
_lmx_before_hooks() {
  local _lmx_status=$?
  printf '%s ' "$_lmx_status"
  [ "${_lmx_saver-}" != $$ ] || _lmx_print_before_hooks || :
  return "$_lmx_status"
} 2>/dev/null

# Runs after the user's prompt hooks. Ctrl-C skips the rest of the line, so this also ends a run.
_lmx_prompt() {
  local _lmx_status=$? _lmx_saving=off _lmx_earlier=${_lmx_before[0]-}
  _lmx_before=()
  [ -z "$_lmx_earlier" ] || _lmx_status=${_lmx_earlier:0:4} _lmx_status=${_lmx_status%% *}
  _lmx_end "$_lmx_status"
  _lmx_note_command "$_lmx_status"
  _lmx_attach
  _lmx_prompts=$((_lmx_prompts + 1))
  _lmx_open=0
  [[ $_lmx_locked != *PS2* ]] || _lmx_last_entry >|"$_lmx_dir/history.$$" || :
  if [ -z "$_lmx_obstacle" ]; then
    # Save before reporting the prompt, so that a reader that sees the prompt also finds the saved state.
    [ "${_lmx_saver-}" != $$ ] || { _lmx_save "$_lmx_status" "${_lmx_earlier#* }" && _lmx_saving=done; } ||
      _lmx_saving=failed
    ((_lmx_version >= 404)) || _lmx_saving=unsupported
    _lmx_state prompt "$_lmx_status" "$_lmx_saving"
  fi
  # bash-preexec skips the next command unless this is the last thing that ran before the prompt.
  ! declare -F __bp_interactive_mode >/dev/null || __bp_interactive_mode force
  # The rest of PS1 may use $?. Elsewhere bash restores it, and a failure would run the user's ERR trap.
  [ -z "${_lmx_in_subshell-}" ] || return "$_lmx_status"
} 2>/dev/null

_lmx_busy() {
  [ -z "$_lmx_obstacle" ] || return 0
  if [[ ${PROMPT_COMMAND[*]-}${PS1-} == *_lmx_hook* ]]; then _lmx_state busy 0; else _lmx_state lost 0; fi
} 2>/dev/null

_lmx_continue() {
  _lmx_state prompt 0 unsupported continued
} 2>/dev/null

_lmx_exit() {
  local status=$? running=$_lmx_running
  # A signal runs this trap too, with the status of whichever command ended last.
  case $BASH_COMMAND in exit* | logout* | eval*exit*) echo "$status" >|"$_lmx_dir/exit.$$" || : ;; esac
  _lmx_end "$status" exit
  _lmx_state exited "$status"
  # tmux can lose output printed just before a pane exits.
  ((!running)) || command sleep 0.1 || :
} 2>/dev/null

# A checksum, because a command line may contain a secret.
_lmx_last_entry() {
  history 1 | command cksum
}

# The last argument is $_, which a key binding would otherwise change.
_lmx_draft() {
  local open=${_lmx_open:-0}
  # Without our part of PS2, the sign of an unfinished command is its first line in the history.
  if [[ $_lmx_locked == *PS2* ]]; then
    [ "$(<"$_lmx_dir/history.$$")" = "$(_lmx_last_entry)" ] || open=1
  fi
  printf '%s\n%s\0' "$((${#READLINE_LINE} + open)) $1" "$READLINE_LINE" >|"$_lmx_dir/draft" || :
} 2>/dev/null

# A read-only variable can be neither made local nor unset. Only the latter needs a subshell.
_lmx_is_writable() {
  if ((_lmx_version >= 404)); then local "$1"; else (unset "$1"); fi
} 2>/dev/null

# Assigning to a read-only variable would abort the whole command line.
_lmx_can_set() {
  [[ $_lmx_locked != *"$1"* ]] || return 1
  _lmx_is_writable "$1" && return
  _lmx_locked+=" $1"
  return 1
}

# Unlike a command in front of the user's hooks, a `case` around them leaves them $?, $_ and PIPESTATUS.
# bash-preexec recognises prompt hooks by comparing whole lines.
_lmx_head=$'case ${_lmx_hook[0]+${_lmx_before[0]:=$(_lmx_before_hooks && :)}} in\n*)\n'
_lmx_tail=$'\n;; esac'

_lmx_precmd() {
  : "${_lmx_before[0]:=$(_lmx_before_hooks && :)}"
}

# Whether PROMPT_COMMAND needs the `case`. $1 is what follows the user's hooks in its first element.
_lmx_needs_wrapping() {
  if declare -F __bp_precmd_invoke_cmd >/dev/null; then
    # bash-preexec puts itself first in PROMPT_COMMAND at the first prompt, and keeps itself there.
    [[ ${precmd_functions[*]-} == *_lmx_precmd* ]] ||
      precmd_functions=(_lmx_precmd ${precmd_functions[@]+"${precmd_functions[@]}"})
    [[ -n ${_lmx_saver-} && $_lmx_prompts == 0 && ${PROMPT_COMMAND-} != *"$_lmx_head"* ]]
  elif [ -n "$1" ]; then
    [[ $PROMPT_COMMAND != "$_lmx_head"*"$1" ]]
  else
    [[ -n ${_lmx_saver-} && -n ${PROMPT_COMMAND-} && $PROMPT_COMMAND != "$_lmx_head"* ]]
  fi
}

_lmx_attach_to_prompt_command() {
  local own=${PROMPT_COMMAND-} hook='${_lmx_hook[0]-}' last=''
  # A separate array element survives a later PROMPT_COMMAND= assignment. But an array cannot be exported.
  if ((_lmx_version < 501)) || [[ -n $own && ${PROMPT_COMMAND@a} == x ]]; then last=$'\n'$hook; fi
  if [[ ${PROMPT_COMMAND[*]-} != *"$hook"* ]]; then
    _lmx_can_set PROMPT_COMMAND || return
    if [ -n "$last" ]; then PROMPT_COMMAND=$own$last; else PROMPT_COMMAND[77]=$hook; fi
  fi
  _lmx_needs_wrapping "$last" && _lmx_can_set PROMPT_COMMAND || return 0
  own=${own//"$_lmx_head"/} own=${own//"$_lmx_tail"/}
  [ -z "$last" ] || own=${own//"$last"/}
  PROMPT_COMMAND=$_lmx_head${own#;}$_lmx_tail$last
}

# For a read-only PROMPT_COMMAND. The hook runs in a subshell here, so the arithmetic repeats its assignments.
_lmx_attach_to_ps1() {
  [[ ${PS1-} != *_lmx_hook* ]] || return 0
  shopt -q promptvars && _lmx_can_set PS1 || return
  _lmx_in_subshell=1
  PS1='${_lmx_dir:+$(${_lmx_hook[0]} && :)${_lmx_none[_lmx_running=0,_lmx_open=0,_lmx_began=0,++_lmx_prompts]-}}'${PS1-}
  # The first prompt replaces this, unless PROMPT_COMMAND overwrites PS1.
  _lmx_state lost 0 read-only
}

# Called after each command, which may have overwritten the prompt variables, for example by sourcing an rc
# file.
_lmx_attach() {
  _lmx_obstacle=''
  if [[ -n ${BLE_VERSION-} && ${_ble_attached-}${_ble_base_attach_from_prompt-} ]]; then
    _lmx_obstacle=ble.sh
  elif ! _lmx_attach_to_prompt_command && ! _lmx_attach_to_ps1; then
    _lmx_obstacle=read-only
  fi
  if [ -n "$_lmx_obstacle" ]; then
    _lmx_state lost 0 "$_lmx_obstacle"
    return 0
  fi
  shopt -q promptvars || return 0
  if ((_lmx_version >= 404)) && [[ ${PS0-} != *_lmx_busy* ]] && _lmx_can_set PS0; then
    local microseconds='10#0${EPOCHREALTIME//[^0-9]/}'
    ((_lmx_version >= 500)) || microseconds='\D{%s}000000'
    PS0='${_lmx_dir:+$(_lmx_busy)${_lmx_none[_lmx_began='$microseconds']-}}'${PS0-}
  fi
  # An unfinished command is a draft, even while its current line is empty.
  if [[ ${PS2-} != *_lmx_* ]] && _lmx_can_set PS2; then
    local mark='${_lmx_dir:+${_lmx_none[_lmx_open=1]-}}'
    ((_lmx_version >= 400)) || mark='${_lmx_dir:+$(_lmx_continue)}'
    PS2=$mark${PS2-}
  fi
}

_lmx_bind() {
  if ((_lmx_version >= 400)); then
    bind -m emacs -x '"\e[24;8~": _lmx_draft "" "$_"'
    bind -m vi-insert -x '"\e[24;8~": _lmx_draft "" "$_"'
    bind -m vi-command -x '"\e[24;8~": _lmx_draft vi "$_"'
  else
    # bash 3.2 cannot report its line. The key only leaves vi command mode, where the cursor may not move.
    bind -m emacs '"\e[24;8~": redraw-current-line'
    bind -m vi-insert '"\e[24;8~": redraw-current-line'
    bind -m vi-command '"\e[24;8~": vi-append-mode'
  fi
} 2>/dev/null

_lmx_attach
[ -n "$(trap -p EXIT)" ] || trap _lmx_exit EXIT
[ -n "$_lmx_obstacle" ] || _lmx_bind
