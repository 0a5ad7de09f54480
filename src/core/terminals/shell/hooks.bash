# Tells leasemux where a command's output starts and ends, and whether the shell is at a prompt.
# $1 is the directory for this terminal's state.
_lmx_dir=$1 _lmx_nonce='' _lmx_open=''
: "${_lmx_prompts:=0}"
# Exported, so that leasemux can tell when exec has replaced this shell with one that has no hooks.
export _LMX_HOOKS=$$-$RANDOM

_lmx_state() {
  local accent='é'
  printf '%s\n' "$1 $2 $_lmx_prompts $_LMX_HOOKS ${#accent}" "${3-}" 2>/dev/null >|"$_lmx_dir/state.$$" || :
}

# `_lmx NONCE [visible]` starts a run, and `_lmx` ends it. Both keep $?.
_lmx() {
  local status=$?
  if [ $# -gt 0 ]; then
    _lmx_nonce=$1 _lmx_format='\033]7701;%s;%s\007'
    [ $# -eq 1 ] || _lmx_format='[lmx %s %s]\n'
    _lmx_state busy 0
    printf "$_lmx_format" "$_lmx_nonce" start >/dev/tty
  else
    _lmx_end "$status"
    _lmx_attach
  fi
  [[ $- == *e* ]] || return "$status"
} 2>/dev/null

_lmx_end() {
  [ -n "$_lmx_nonce" ] || return 0
  _lmx_state ending "$1"
  printf "$_lmx_format" "$_lmx_nonce" "${2-end}=$1" >/dev/tty
  _lmx_nonce=''
}

# Ctrl-C skips the rest of the line, so the prompt hook also ends a run.
_lmx_prompt() {
  local _lmx_status=$? _lmx_saving=off
  _lmx_end "$_lmx_status"
  _lmx_attach
  _lmx_open='' _lmx_prompts=$((_lmx_prompts + 1))
  # Save before reporting the prompt, so that a reader that sees the prompt also finds the saved state.
  [ "${_lmx_saver-}" != $$ ] || { _lmx_save "$_lmx_status" && _lmx_saving=done; } || _lmx_saving=failed
  _lmx_state prompt "$_lmx_status" "$_lmx_saving"
  [[ $- == *e* ]] || return "$_lmx_status"
} 2>/dev/null

_lmx_busy() {
  if [[ ${PROMPT_COMMAND[*]-} == *_lmx_prompt* ]]; then _lmx_state busy 0; else _lmx_state lost 0; fi
} 2>/dev/null

_lmx_exit() {
  local status=$? run=$_lmx_nonce
  # A signal runs this trap too, with the status of whichever command ended last.
  case $BASH_COMMAND in exit* | logout* | eval*exit*) echo "$status" >|"$_lmx_dir/exit.$$" || : ;; esac
  _lmx_end "$status" exit
  _lmx_state exited "$status"
  # tmux can lose output printed just before a pane exits.
  [ -z "$run" ] || command sleep 0.1 || :
} 2>/dev/null

_lmx_draft() {
  printf '%s\n%s\0' "$((${#READLINE_LINE} + ${_lmx_open:-0})) ${1-}" "$READLINE_LINE" >|"$_lmx_dir/draft" || :
} 2>/dev/null

# Called after each command, which may have overwritten the prompt variables, for example by sourcing an rc
# file.
_lmx_attach() {
  if [[ ${PROMPT_COMMAND[*]-} == *_lmx_prompt* ]]; then
    :
  elif ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
    # A separate array element survives a later PROMPT_COMMAND= assignment by the user.
    PROMPT_COMMAND[77]=_lmx_prompt
  else
    PROMPT_COMMAND="_lmx_prompt${PROMPT_COMMAND:+; $PROMPT_COMMAND}"
  fi
  shopt -q promptvars || return 0
  [[ ${PS0-} == *_lmx_busy* ]] || PS0='$(_lmx_busy)'${PS0-}
  # An unfinished command is a draft, even while its current line is empty.
  [[ ${PS2-} == *_lmx_open* ]] || PS2='${_lmx_none[_lmx_open=1]-}'${PS2-}
}

# Do not export our prompt changes to child shells, which have no hooks.
export -n PS0 PS2
_lmx_attach
[ -n "$(trap -p EXIT)" ] || trap _lmx_exit EXIT

bind -m emacs -x '"\e[24;8~": _lmx_draft' 2>/dev/null
bind -m vi-insert -x '"\e[24;8~": _lmx_draft' 2>/dev/null
bind -m vi-command -x '"\e[24;8~": _lmx_draft vi' 2>/dev/null
