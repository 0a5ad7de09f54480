#!/usr/bin/env bash
# Installs the committed project outside the checkout, in each way that users do, and runs a smoke test there.
# With arguments, such as tarball:global, it tries only those.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

git clone --quiet "$project" "$scratch/repository"
tarball="$scratch/$(cd "$project" && npm pack --silent --pack-destination "$scratch" | tail -n 1)"

check() {
  local source=$1 scope=$2 prefix
  prefix=$(mktemp -d "$scratch/install.XXXX")
  echo "== $scope install of $source"
  if [ "$scope" = global ]; then
    (cd "$prefix" && npm install --global --prefix "$prefix" "$source")
    local bin="$prefix/bin"
  else
    (cd "$prefix" && echo '{}' >package.json && npm install "$source")
    local bin="$prefix/node_modules/.bin"
  fi
  "$bin/leasemux" --version
  (cd "$project" && LEASEMUX_TEST_BIN="$bin/lmx" npx vitest run test/stories/main-job.test.ts)
}

[ $# -gt 0 ] || set -- {tarball,git}:{local,global}
for way in "$@"; do
  case $way in
    tarball:local | tarball:global) check "$tarball" "${way#*:}" ;;
    git:local | git:global) check "git+file://$scratch/repository" "${way#*:}" ;;
    *) echo "Unknown way to install: $way. Use tarball or git, then :local or :global." >&2 && exit 2 ;;
  esac
done
