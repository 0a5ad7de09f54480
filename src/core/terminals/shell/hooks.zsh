# The zsh version of hooks.bash. See that file for explanations.
# zsh ignores a function's own redirection when it calls it as a hook or a widget.
typeset -g _lmx_dir=$1 _lmx_nonce='' _lmx_format='' _lmx_running='' _lmx_status=0 _lmx_prompts=${_lmx_prompts:-0}
typeset -g _lmx_began='' _lmx_clock='%D{%s%3.}'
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
    [[ ! -s $_lmx_dir/unsaved.more ]] || { _lmx_add_unsaved "$_lmx_dir/unsaved.more" && : >|"$_lmx_dir/unsaved.more" } || :
    _lmx_state busy 0
    printf "$_lmx_format" "$_lmx_nonce" start >/dev/tty
  else
    _lmx_end $code
    _lmx_attach
  fi
  [[ -o errexit ]] || return $code
} 2>/dev/null

_lmx_end() {
  [[ -n $_lmx_nonce ]] || return 0
  _lmx_state ending $1
  printf "$_lmx_format" "$_lmx_nonce" "${2-end}=$1" >/dev/tty
  _lmx_nonce=''
}

# $1 is `begin` or `end`. Only what changes between the two is saved.
_lmx_measure() { [[ ${_lmx_saver-} != $$ ]] || _lmx_record $1 "${(@kv)options[@]}" || : } 2>/dev/null

# The last hook before a command.
_lmx_busy() {
  _lmx_running=yes
  _lmx_state busy 0
  _lmx_attach
  # Sourcing an rc file may overwrite the hooks. A scheduled command resets $pipestatus, so others get none.
  case ${3-} in
    _lmx*) ;;
    *source\ * | .\ * | *[\;\&]\ .\ * | *_functions*) builtin sched +0 '_lmx_recover && :' ;;
  esac
  _lmx_measure begin
  _lmx_began=${(%)_lmx_clock}
}

_lmx_note_command() {
  [[ -n $_lmx_began ]] || return 0
  local now=${(%)_lmx_clock}
  { print -r -- "$_lmx_prompts $1 $((now - _lmx_began))" 1<>"$_lmx_dir/ended.$$" } 2>/dev/null || :
  _lmx_began=''
}

# The first hook after a command.
_lmx_done() {
  _lmx_status=${1-$?} _lmx_running=''
  _lmx_end $_lmx_status
  _lmx_note_command $_lmx_status
  _lmx_measure end
}

_lmx_prompt() {
  local _lmx_saving=failed
  _lmx_prompts=$((_lmx_prompts + 1))
  {
    _lmx_attach
    if [[ ${_lmx_saver-} != $$ ]]; then _lmx_saving=off; elif _lmx_save $_lmx_status; then _lmx_saving=done; fi
  } always {
    # zsh does not run its hooks again after Ctrl-C.
    _lmx_state prompt $_lmx_status $_lmx_saving
  } 2>/dev/null
}

_lmx_recover() {
  local code=$?
  [[ -z $_lmx_running ]] || { _lmx_done $code; _lmx_prompt }
  return $code
} 2>/dev/null

_lmx_exit() {
  local code=$? run=$_lmx_nonce
  ((ZSH_SUBSHELL == 0)) || return 0
  _lmx_end $code exit
  _lmx_state exited $code
  # tmux can lose output printed just before a pane exits.
  [[ -z $run ]] || command sleep 0.1 || :
} 2>/dev/null

_lmx_draft() {
  local summary="$((${#PREBUFFER} + ${#BUFFER})) ${${(M)KEYMAP:#vicmd}:+vi}"
  { printf '%s\n%s\0' "$summary" "$PREBUFFER$BUFFER" >|"$_lmx_dir/draft" } 2>/dev/null || :
}

# Sets the array $1 to the other arguments. A read-only array stays read-only.
_lmx_set_hooks() {
  local name=$1 lock=${(M)parameters[$1]:#*readonly*}
  shift
  [[ ${(Pj: :)name} != "${(j: :)@}" ]] || return 0
  builtin typeset -ga +r $name
  builtin set -A $name "$@"
  [[ -z $lock ]] || builtin typeset -gr $name
}

# Called around each command, because commands and other hooks may overwrite or reorder the lists.
_lmx_attach() {
  builtin emulate -L zsh
  _lmx_set_hooks precmd_functions _lmx_done ${precmd_functions:#_lmx_(done|prompt)} _lmx_prompt
  _lmx_set_hooks preexec_functions ${preexec_functions:#_lmx_busy} _lmx_busy
  _lmx_set_hooks zshexit_functions ${zshexit_functions:#_lmx_exit} _lmx_exit
  # direnv also runs during `cd`, where its changes would count as the command's.
  if [[ $_lmx_saver == $$ ]] && ((${chpwd_functions[(Ie)_direnv_hook]})); then
    _lmx_set_hooks chpwd_functions _lmx_before_direnv _direnv_hook _lmx_after_direnv \
      ${chpwd_functions:#(_direnv_hook|_lmx_*_direnv)}
  fi
}

_lmx_attach

zle -N _lmx_draft
bindkey -M emacs '\e[24;8~' _lmx_draft
bindkey -M viins '\e[24;8~' _lmx_draft
bindkey -M vicmd '\e[24;8~' _lmx_draft
bindkey '\e[24;8~' _lmx_draft
