# Read by a bash that leasemux launches, in place of ~/.bashrc.
_lmx_dir=$LEASEMUX_SHELL_STATE
unset LEASEMUX_SHELL_STATE
for _lmx_file in ~/.bashrc ~/.bash_profile ~/.profile ''; do
  [ ! -r "$_lmx_file" ] || break
done
[ -z "$_lmx_file" ] || . "$_lmx_file"
unset _lmx_file
[ -z "${LEASEMUX_PROMPT-}" ] || PS1=$LEASEMUX_PROMPT
. "${BASH_SOURCE[0]%/*}/hooks.bash" "$_lmx_dir"

_lmx_return() { return "$1"; }
if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)); then
  if [ -f "$_lmx_dir/unsaved.bash" ]; then
    # The user's aliases must not be expanded in our functions.
    _lmx_shopts=$BASHOPTS
    shopt -u expand_aliases
    . "${BASH_SOURCE[0]%/*}/saving.bash" "$_lmx_shopts" || :
    [[ $_lmx_shopts != *expand_aliases* ]] || shopt -s expand_aliases
    unset _lmx_shopts
  fi
  if [ -s "$_lmx_dir/handed.bash" ]; then
    # Sourced at the top level, because in a function its variables would be local.
    . "$_lmx_dir/handed.bash" || :
    # && keeps `set -e` from ending the shell.
    _lmx_return "${_lmx_loaded_status-0}" && :
  fi
fi 2>/dev/null
