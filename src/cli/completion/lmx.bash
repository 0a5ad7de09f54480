# Completion for lmx. In ~/.bashrc: source <(lmx completion bash)
_leasemux_complete() {
  local line=${COMP_LINE:0:COMP_POINT} words candidate
  # Not COMP_WORDS, which breaks a target at its colon.
  read -a words <<<"$line"
  [[ $line != *[^\\]' ' ]] || words+=('')
  local word=${words[${#words[@]} - 1]}
  # Readline replaces only what follows its own last break.
  local kept=${word%"${word##*[:=]}"}
  [[ $COMP_WORDBREAKS == *"${kept: -1}"* ]] || kept=''
  COMPREPLY=()
  while IFS=$'\t' read -r candidate _; do
    case $candidate in
      '/files') compopt -o default 2>/dev/null ;;
      '/directories') compopt -o dirnames 2>/dev/null ;;
      *) printf -v candidate %q "${candidate#"$kept"}" && COMPREPLY+=("$candidate") ;;
    esac
  done < <(command lmx complete -- "${words[@]:1}" 2>/dev/null)
}
complete -F _leasemux_complete lmx leasemux
