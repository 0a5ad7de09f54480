# The .zshenv of a zsh that leasemux launches. It restores ZDOTDIR, so the user's rc files are read as usual.
typeset -g _lmx_hooks=$ZDOTDIR _lmx_dir=$LEASEMUX_SHELL_STATE
if [[ -n ${LEASEMUX_ZDOTDIR-} ]]; then ZDOTDIR=$LEASEMUX_ZDOTDIR; else unset ZDOTDIR; fi
unset LEASEMUX_ZDOTDIR LEASEMUX_SHELL_STATE
# Tells leasemux that the hooks are on their way. /etc/zshenv can change ZDOTDIR, so it cannot assume that.
{ builtin true >|$_lmx_dir/started.zsh } 2>/dev/null

# Sources a script with default options and no aliases.
_lmx_source() {
  builtin emulate -LR zsh
  builtin setopt no_aliases
  builtin source "$@"
}

_lmx_mentions_exec() {
  builtin emulate -L zsh
  local file
  for file in ${ZDOTDIR:-$HOME}/.z{shenv,profile,shrc,login}(N-.r); do
    [[ $(<$file) != *exec\ * ]] || return 0
  done
  return 1
}

# `exec` is a function only for a command that may start a shell, because a function cannot keep a redirection
# such as `exec 3>file`.
_lmx_intercept_exec() {
  builtin emulate -L zsh -o extended_glob
  if [[ $ZSH_DEBUG_CMD != *exec\ ([0-9]#[\<\>]|[\{\&])* ]]; then
    ((${+functions[exec]})) || functions[exec]='_lmx_exec "$_lmx_hooks" "$_lmx_dir" "$@"'
  else
    _lmx_release_exec
  fi
}

_lmx_release_exec() { [[ ${functions[exec]-} != *_lmx_exec* ]] || builtin unfunction exec }

# The trap slows the rc files down, so it is set only if they may replace this shell. It removes itself, because
# they may replace it with their own.
_lmx_watch_exec() {
  _lmx_mentions_exec && _lmx_source "$_lmx_hooks/exec.sh" || return 0
  builtin trap 'if [[ -n ${_lmx_prompts-} ]]; then builtin trap - DEBUG
    elif [[ $ZSH_DEBUG_CMD == *exec\ * ]]; then _lmx_intercept_exec; fi' DEBUG
}

# Called by a state script. Makes direnv load the variables of the directory $1.
_lmx_direnv_for() {
  ((${+functions[_direnv_hook]})) || return 0
  _lmx_measure end
  local _lmx_here=$PWD _lmx_previous=$OLDPWD
  builtin cd -q -- $1 && _direnv_hook
  builtin cd -q -- $_lmx_here
  OLDPWD=$_lmx_previous
  _lmx_measure begin
}

# Loading counts as a command, so what it changes is saved again.
_lmx_load_state() {
  [[ ! -f $_lmx_dir/unsaved.zsh ]] || _lmx_source "$_lmx_hooks/saving.zsh"
  [[ -s $_lmx_dir/handed.zsh ]] || return 0
  local -a _lmx_loaded_options
  _lmx_measure begin
  _lmx_source "$_lmx_dir/handed.zsh"
  [[ -z ${_lmx_loaded_options[*]} ]] || setopt "${_lmx_loaded_options[@]}"
  _lmx_measure end
} 2>/dev/null

_lmx_load() {
  [[ -z ${LEASEMUX_PROMPT-} ]] || PS1=$LEASEMUX_PROMPT
  _lmx_source "$_lmx_hooks/hooks.zsh" "$_lmx_dir" 2>/dev/null || return 0
  _lmx_release_exec
  local _lmx_loaded_status=0
  _lmx_load_state || :
  _lmx_status=$_lmx_loaded_status
  _lmx_prompt
  return $_lmx_status
}

# A scheduled command runs just after the first prompt's hooks. Unlike a hook, the rc files cannot remove it,
# and a theme that sets itself up at the first prompt has finished. Its status becomes $?.
builtin sched +0 '_lmx_load && :'

_lmx_watch_exec
if [[ -r ${ZDOTDIR:-$HOME}/.zshenv ]]; then
  source "${ZDOTDIR:-$HOME}/.zshenv"
  # It may have moved the other rc files.
  ((${+functions[_lmx_exec]})) || _lmx_watch_exec
fi
