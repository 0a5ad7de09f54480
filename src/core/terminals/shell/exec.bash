# Passes our hooks on to the shell that an rc file starts with `exec`. Valid in bash 3.2 and zsh.
# Usage: _lmx_exec HOOKS_DIRECTORY STATE_DIRECTORY [ARGUMENTS OF EXEC]
_lmx_exec() {
  local _lmx_from=$1 _lmx_to=$2 _lmx_word _lmx_program='' _lmx_login=''
  shift 2
  for _lmx_word in "$@"; do
    case $_lmx_word in
      -l | --login | -il | -li) _lmx_login=1 ;;
      -i | --interactive | --) ;;
      *)
        # With any other argument, this is not a plain interactive shell.
        [ -z "$_lmx_program" ] || builtin exec "$@"
        _lmx_program=$_lmx_word
        ;;
    esac
  done
  case ${_lmx_program##*/} in
    bash)
      builtin export LEASEMUX_SHELL_STATE="$_lmx_to"
      [ -z "$_lmx_login" ] || builtin exec "$_lmx_program" "$_lmx_from/login.bash"
      builtin exec "$_lmx_program" --rcfile "$_lmx_from/start.bash"
      ;;
    zsh)
      builtin export LEASEMUX_SHELL_STATE="$_lmx_to" LEASEMUX_ZDOTDIR="$(command printenv ZDOTDIR)"
      ZDOTDIR=$_lmx_from builtin exec "$@"
      ;;
    fish)
      LEASEMUX_SHELL_STATE=$_lmx_to LEASEMUX_HOOKS=$_lmx_from builtin exec "$@" \
        -C 'source $LEASEMUX_HOOKS/hooks.fish $LEASEMUX_SHELL_STATE; source $LEASEMUX_HOOKS/start.fish'
      ;;
  esac
  builtin exec "$@"
}
