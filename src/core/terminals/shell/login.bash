# Replaces itself with a login bash that reads start.bash. A login bash ignores --rcfile, but in POSIX mode
# it reads $ENV in place of all its startup files. leasemux recognises the shell by its --rcfile argument.
_lmx_start=${0%/*}/start.bash

# Apple's bash 3.2 ignores $ENV, so start.bash imitates a login shell there.
((BASH_VERSINFO[0] >= 4)) || LEASEMUX_LOGIN=1 exec "$BASH" --rcfile "$_lmx_start"

[ -z "${ENV+set}" ] || export LEASEMUX_ENV=$ENV
# POSIX mode has another default. start.bash stops exporting it.
[ -n "${HISTFILE+set}" ] || export HISTFILE=~/.bash_history LEASEMUX_HISTFILE=1
# bash expands the value of ENV, so the path is passed in a variable of its own.
LEASEMUX_LOGIN=$_lmx_start ENV='$LEASEMUX_LOGIN' exec -a -bash "$BASH" --posix --rcfile "$_lmx_start"
