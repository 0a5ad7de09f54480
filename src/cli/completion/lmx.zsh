#compdef lmx leasemux
# Completion for lmx. In ~/.zshrc: source <(lmx completion zsh)
_leasemux_complete() {
  local line
  local -a described
  for line in ${(f)"$(command lmx complete -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"}; do
    case $line in
      /files) _files ;;
      /directories) _files -/ ;;
      *) described+=("${${${line%%$'\t'*}//\\/\\\\}//:/\\:}${${line#*$'\t'}:+:${line#*$'\t'}}") ;;
    esac
  done
  _describe lmx described
}
# Also works as a file in $fpath.
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
  _leasemux_complete
else
  (($+functions[compdef])) || { autoload -Uz compinit && compinit -i }
  compdef _leasemux_complete lmx leasemux
fi
