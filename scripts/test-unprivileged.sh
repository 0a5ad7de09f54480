#!/usr/bin/env bash
# Runs the sandbox's tests as a user other than root, to whom the kernel applies permissions and limits differently.
# Root runs them as `nobody`, in a copy of the project, because that user may be unable to read this one.
# It uses the last build. Arguments, such as -t NAME, go to vitest.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ "$(id -u)" = 0 ]; then
  # Not under /tmp, which a sandbox cannot see.
  copy=$(mktemp -d /var/tmp/lmx-unprivileged.XXXXXX)
  trap 'rm -rf "$copy"' EXIT
  mkdir "$copy/home" "$copy/project"
  cp -R bin dist scripts src test ./*.json vitest.config.js "$copy/project"
  cp -RH node_modules "$copy/project"
  chown -R 65534:65534 "$copy"
  HOME=$copy/home setpriv --reuid=65534 --regid=65534 --clear-groups \
    bash "$copy/project/scripts/test-unprivileged.sh" "$@"
  exit
fi

echo "== As $(id -un)"
status=0
node_modules/.bin/vitest run core/sandbox stories/profile stories/backends stories/restore-launch "$@" || status=$?
node_modules/.bin/vitest run --config test/slow.config.js network unattended "$@" || status=$?
exit $status
