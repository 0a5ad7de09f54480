# The .zshenv of a zsh that leasemux launches. It restores ZDOTDIR, so the user's rc files are read as usual.
typeset -g _lmx_hooks=$ZDOTDIR/hooks.zsh _lmx_dir=$LEASEMUX_SHELL_STATE
if [[ -n ${LEASEMUX_ZDOTDIR-} ]]; then ZDOTDIR=$LEASEMUX_ZDOTDIR; else unset ZDOTDIR; fi
unset LEASEMUX_ZDOTDIR LEASEMUX_SHELL_STATE
[[ ! -r ${ZDOTDIR:-$HOME}/.zshenv ]] || source "${ZDOTDIR:-$HOME}/.zshenv"

_lmx_return() { return $1 }

# Sources a state script with default options and no aliases.
_lmx_source() {
  emulate -LR zsh
  setopt no_aliases
  source $1
}

_lmx_load_state() {
  if [[ -f $_lmx_dir/unsaved.zsh ]]; then
    _lmx_source "${_lmx_hooks:h}/saving.zsh"
    _lmx_save baseline
  fi
  [[ -s $_lmx_dir/handed.zsh ]] || return 0
  local -a _lmx_loaded_options
  _lmx_source "$_lmx_dir/handed.zsh"
  # zsh restores $? after a prompt hook, but not after a scheduled command, which runs just after the hooks.
  ((_lmx_loaded_status == 0)) || sched +0 "_lmx_return $_lmx_loaded_status && :"
  [[ -z ${_lmx_loaded_options[*]} ]] || setopt "${_lmx_loaded_options[@]}"
} 2>/dev/null

# Runs at the first prompt, which comes after .zshrc.
_lmx_load() {
  precmd_functions=(${precmd_functions:#_lmx_load})
  [[ -z ${LEASEMUX_PROMPT-} ]] || PS1=$LEASEMUX_PROMPT
  source "$_lmx_hooks" "$_lmx_dir"
  local _lmx_loaded_status=0
  _lmx_load_state || :
  _lmx_prompt $_lmx_loaded_status
}
precmd_functions+=(_lmx_load)
