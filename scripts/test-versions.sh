#!/usr/bin/env bash
# Runs the stories on other versions of tmux, and the whole suite on the newest LTS Node, all from conda-forge.
# With arguments, such as tmux=3.4, it tries only those. With --slow first, it runs the slow stories on tmux instead.
set -euo pipefail
cd "$(dirname "$0")/.."
command -v micromamba >/dev/null || { echo 'This needs micromamba, which installs the other versions.' >&2; exit 1; }
stories=(test/stories tmux-syntax tmux-state)
if [ "${1:-}" = --slow ]; then
  stories=(--config test/slow.config.js)
  shift
fi
[ $# -gt 0 ] || set -- tmux=3.2a tmux=3.4 tmux=3.6a nodejs=26

# Not under /tmp, which a sandbox cannot see.
cache=$PWD/node_modules/.cache/versions

try() {
  local package=${1%=*} version=${1#*=} prefix=$cache/${1/=/-}
  [ -d "$prefix/conda-meta" ] || micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$1" || return
  local PATH=$prefix/bin:$PATH
  echo "== $(tmux -V), Node $(node --version)"
  if [ "$package" = tmux ]; then
    [ "$(tmux -V)" = "tmux $version" ] && npx vitest run "${stories[@]}"
  else
    [[ $(node --version) == "v$version."* ]] && npm test
  fi
}

node scripts/setup.js
failed=()
for wanted in "$@"; do try "$wanted" || failed+=("$wanted"); done
[ ${#failed[@]} -eq 0 ] || { echo "Failed on: ${failed[*]}" >&2; exit 1; }
