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
