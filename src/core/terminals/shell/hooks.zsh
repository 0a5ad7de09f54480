# The zsh version of hooks.bash. See that file for explanations.
typeset -g _lmx_dir=$1 _lmx_nonce='' _lmx_format='' _lmx_prompts=${_lmx_prompts:-0}
export _LMX_HOOKS=$$-$RANDOM

_lmx_state() {
  local accent='é'
  { print -rl -- "$1 $2 $_lmx_prompts $_LMX_HOOKS ${#accent}" "${3-}" >|"$_lmx_dir/state.$$" } 2>/dev/null || :
}

_lmx() {
  local code=$?
  if (($# > 0)); then
    _lmx_nonce=$1 _lmx_format='\033]7701;%s;%s\007'
    (($# == 1)) || _lmx_format='[lmx %s %s]\n'
    _lmx_state busy 0
    printf "$_lmx_format" "$_lmx_nonce" start >/dev/tty
  else
    _lmx_end $code
  fi
  [[ -o errexit ]] || return $code
} 2>/dev/null

_lmx_end() {
  [[ -n $_lmx_nonce ]] || return 0
  _lmx_state ending $1
  printf "$_lmx_format" "$_lmx_nonce" "${2-end}=$1" >/dev/tty
  _lmx_nonce=''
}

_lmx_prompt() {
  local _lmx_status=${1-$?} _lmx_saving=failed
  _lmx_end $_lmx_status
  _lmx_prompts=$((_lmx_prompts + 1))
  {
    if [[ ${_lmx_saver-} != $$ ]]; then _lmx_saving=off; elif _lmx_save $_lmx_status; then _lmx_saving=done; fi
  } always {
    # zsh does not run its hooks again after Ctrl-C.
    _lmx_state prompt $_lmx_status $_lmx_saving
  }
} 2>/dev/null

_lmx_busy() { _lmx_state busy 0 } 2>/dev/null

_lmx_exit() {
  local code=$? run=$_lmx_nonce
  ((ZSH_SUBSHELL == 0)) || return 0
  _lmx_end $code exit
  _lmx_state exited $code
  # tmux can lose output printed just before a pane exits.
  [[ -z $run ]] || command sleep 0.1 || :
} 2>/dev/null

_lmx_draft() {
  printf '%s\n%s\0' "$((${#PREBUFFER} + ${#BUFFER})) ${${(M)KEYMAP:#vicmd}:+vi}" "$PREBUFFER$BUFFER" >|"$_lmx_dir/draft"
} 2>/dev/null

autoload -Uz add-zsh-hook
add-zsh-hook precmd _lmx_prompt
add-zsh-hook preexec _lmx_busy
add-zsh-hook zshexit _lmx_exit

zle -N _lmx_draft
bindkey -M emacs '\e[24;8~' _lmx_draft
bindkey -M viins '\e[24;8~' _lmx_draft
bindkey -M vicmd '\e[24;8~' _lmx_draft
bindkey '\e[24;8~' _lmx_draft
