# Read by a bash that leasemux launches, in place of its startup files.
_lmx_start=("${BASH_SOURCE[0]%/*}" "$LEASEMUX_SHELL_STATE" "${LEASEMUX_LOGIN-}")

if shopt -q login_shell; then
  # Undo what login.bash needed. Leaving POSIX mode does not reset inherit_errexit.
  set +o posix
  shopt -u inherit_errexit 2>/dev/null
  if [ -n "${LEASEMUX_ENV+set}" ]; then ENV=$LEASEMUX_ENV; else unset ENV; fi
  [ -z "${LEASEMUX_HISTFILE-}" ] || export -n HISTFILE
elif [ -n "${LEASEMUX_LOGIN-}" ]; then
  logout() { exit "$@"; }
fi
unset LEASEMUX_SHELL_STATE LEASEMUX_LOGIN LEASEMUX_ENV LEASEMUX_HISTFILE

# Passes our hooks on to a shell that an rc file starts with exec. A function named exec would undo the
# redirection of `exec 3>file`, so it is defined just before the command that needs it.
_lmx_before_command() {
  local pattern='^([[:alnum:]_]+=[^ ]* )*exec [^0-9<>&{]'
  [[ $BASH_COMMAND == *'exec '* && $BASH_COMMAND =~ $pattern ]] || return 0
  function exec {
    unset -f exec
    . "${_lmx_start[0]}/exec.sh"
    _lmx_exec "${_lmx_start[0]}" "${_lmx_start[1]}" "$@"
  }
}
_lmx_may_exec_shell() {
  local file text=''
  for file in ~/.bashrc ~/.bash_profile ~/.bash_login ~/.profile ~/.bashrc.d/*; do
    [ -f "$file" ] || continue
    # Reading a file is quicker than starting grep.
    IFS= read -rd '' text <"$file"
    [[ $text == *'exec '* ]] || continue
    command grep -Eqs '^([^#]*[^#[:alnum:]_-])?exec +[^0-9<>&{].*(sh|SHELL)' "$file" && return
  done
  return 1
} 2>/dev/null
# Plugins can see a DEBUG trap, so it is set only if it may be needed.
if _lmx_may_exec_shell; then
  set -T
  trap '_lmx_before_command "$_"' DEBUG
  _lmx_start[3]=traced
fi

# Debian's /etc/profile replaces PATH, which would lose the caller's virtual environment or version manager.
# $1 is the inherited PATH. It comes first again, followed by the entries that the profile added.
_lmx_restore_path() {
  local entry rest=$PATH: merged=$1
  [[ -n $1 && :$PATH: != *":$1:"* ]] || return 0
  while [ -n "$rest" ]; do
    entry=${rest%%:*} rest=${rest#*:}
    [[ :$merged: == *":$entry:"* ]] || merged+=:$entry
  done
  PATH=$merged
}

if [ -n "${_lmx_start[2]}" ]; then
  _lmx_start[4]=$PATH
  [ ! -r /etc/profile ] || . /etc/profile
  _lmx_restore_path "${_lmx_start[4]}"
  # Without a profile, bash itself would read none of the user's files.
  _lmx_files=(~/.bash_profile ~/.bash_login ~/.profile ~/.bashrc)
else
  _lmx_files=(~/.bashrc ~/.bash_profile ~/.profile)
fi
for _lmx_file in "${_lmx_files[@]}" ''; do
  [ ! -r "$_lmx_file" ] || break
done
[ -z "$_lmx_file" ] || . "$_lmx_file"
unset _lmx_file _lmx_files
unset -f _lmx_restore_path _lmx_may_exec_shell

if [ -n "${_lmx_start[3]-}" ]; then
  [[ $(trap -p DEBUG) != "trap -- '_lmx_before_command "* ]] || trap - DEBUG
  set +T
  # A plugin may have copied the trap into its own.
  _lmx_before_command() { :; }
fi

[ -z "${LEASEMUX_PROMPT-}" ] || ! (unset PS1) 2>/dev/null || PS1=$LEASEMUX_PROMPT
. "${_lmx_start[0]}/hooks.bash" "${_lmx_start[1]}"

if [ -n "${_lmx_start[2]}" ] && ! shopt -q login_shell && [[ $(trap -p EXIT) == *_lmx_exit* ]]; then
  trap '_lmx_exit; [ ! -r ~/.bash_logout ] || . ~/.bash_logout' EXIT
fi

_lmx_return() { return "$1"; }
if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)); then
  if [ -f "$_lmx_dir/unsaved.bash" ] && [ -z "$_lmx_obstacle" ]; then
    # The user's aliases must not be expanded in our functions.
    _lmx_shopts=$BASHOPTS
    shopt -u expand_aliases
    . "${_lmx_start[0]}/saving.bash" "$_lmx_shopts" || :
    [[ $_lmx_shopts != *expand_aliases* ]] || shopt -s expand_aliases
    unset _lmx_shopts
    _lmx_attach
  fi
  if [ -s "$_lmx_dir/handed.bash" ]; then
    # Sourced at the top level, because in a function its variables would be local.
    . "$_lmx_dir/handed.bash" || :
    # && keeps `set -e` from ending the shell.
    _lmx_return "${_lmx_loaded_status-0}" && :
  fi
fi 2>/dev/null
