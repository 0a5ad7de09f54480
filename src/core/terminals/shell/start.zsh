# The .zshenv of a zsh that leasemux launches. It puts ZDOTDIR back, so the user's files are read as ever.
typeset -g _lmx_hooks=$ZDOTDIR/hooks.zsh _lmx_dir=$LEASEMUX_SHELL_STATE
if [[ -n ${LEASEMUX_ZDOTDIR-} ]]; then ZDOTDIR=$LEASEMUX_ZDOTDIR; else unset ZDOTDIR; fi
unset LEASEMUX_ZDOTDIR LEASEMUX_SHELL_STATE
[[ ! -r ${ZDOTDIR:-$HOME}/.zshenv ]] || source "${ZDOTDIR:-$HOME}/.zshenv"

# At the first prompt, which is after .zshrc.
_lmx_load() {
  precmd_functions=(${precmd_functions:#_lmx_load})
  [[ -z ${LEASEMUX_PROMPT-} ]] || PS1=$LEASEMUX_PROMPT
  source "$_lmx_hooks" "$_lmx_dir"
  _lmx_prompt
}
precmd_functions+=(_lmx_load)
