# Completion for lmx. In ~/.bashrc: eval "$(lmx completion bash)"
_leasemux_complete() {
  local line=${COMP_LINE:0:COMP_POINT} words candidate paths='' index
  # COMP_WORDS is not used, because it splits a target at its colon.
  read -a words <<<"$line"
  [[ $line != *[^\\]' ' ]] || words+=('')
  local word=${words[${#words[@]} - 1]}
  # Readline replaces only the text after the last word-break character.
  local kept=${word%"${word##*[:=]}"}
  [[ $COMP_WORDBREAKS == *"${kept: -1}"* ]] || kept=''
  COMPREPLY=()
  while IFS=$'\t' read -r candidate _; do
    case $candidate in
      '/files') compopt -o default 2>/dev/null ;;
      '/directories') compopt -o plusdirs -o filenames 2>/dev/null && paths=1 ;;
      *) COMPREPLY+=("${candidate#"$kept"}") ;;
    esac
  done < <(command lmx complete -- "${words[@]:1}" 2>/dev/null)
  # Readline quotes file names itself.
  [[ -z $paths ]] || return 0
  for index in "${!COMPREPLY[@]}"; do
    printf -v candidate %q "${COMPREPLY[index]}"
    COMPREPLY[index]=$candidate
  done
}
if type compopt >/dev/null 2>&1; then
  complete -F _leasemux_complete lmx leasemux
else
  # bash 3.2 cannot turn file names on for one completion, so it offers them whenever nothing else matches.
  complete -o default -F _leasemux_complete lmx leasemux
fi
