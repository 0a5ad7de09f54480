// Placeholders do not stop `git commit PATH` or `git rm` from deleting a hidden file, so a git hook rejects
// such commits. The hook is configured through the sandbox's environment, so the repository is not modified.
import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { makeFolder } from '../../system/files.js';
import { shellLine } from '../../format/text.js';
import type { MaskedCheckout } from './tracked-files.js';

const MOUNT_POINT = '/run/leasemux/git';

// Our hooks directory replaces the repository's, so each of these hooks must forward to the original.
const hookNames = `
  applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg commit-msg
  post-commit pre-rebase post-checkout post-merge pre-push pre-receive update post-receive post-update
  reference-transaction pre-auto-gc post-rewrite sendemail-validate post-index-change`
  .trim()
  .split(/\s+/);

/** A mask with shown paths needs its own list: its exclusions would also exclude the masks nested in them. */
function pathspecLists({ checkout, masks }: MaskedCheckout): string[][] {
  const pathspec = (magic: string, path: string) => `:(top,${magic})${relative(checkout, path)}`;
  const listOf = ({ path, shown }: (typeof masks)[number]) => [
    pathspec('literal', path),
    ...shown.map((one) => pathspec('literal,exclude', one)),
  ];
  return [
    masks.filter(({ shown }) => shown.length === 0).flatMap(listOf),
    ...masks.filter(({ shown }) => shown.length > 0).map(listOf),
  ].filter((list) => list.length > 0);
}

// Uses prepare-commit-msg, because --no-verify skips pre-commit.
function hookScript(checkout: MaskedCheckout): string {
  const listDeleted = 'git diff --cached --name-only --no-renames --diff-filter=D --';
  return `#!/bin/sh
name=\${0##*/}
if [ "$name" = prepare-commit-msg ]; then
  deleted=$(
    unset GIT_LITERAL_PATHSPECS
    ${pathspecLists(checkout)
      .map((list) => `${listDeleted} ${shellLine(list)} || exit`)
      .join('\n    ')}
  ) || exit
  if [ -n "$deleted" ]; then
    printf '%s\\n' 'leasemux: This commit would delete files that the sandbox hides:' "$deleted" \\
      'Unstage them with git restore --staged, or add your changes and commit without naming paths.' >&2
    exit 1
  fi
fi
hook=$(unset GIT_CONFIG_PARAMETERS; git rev-parse --git-path hooks)/$name
[ ! -x "$hook" ] || exec "$hook" "$@"
`;
}

/** Escapes a path for an `includeIf` condition: first as a glob, then as a quoted config section name. */
const asCondition = (path: string) => path.replace(/[\\*?[]/g, '\\$&').replace(/[\\"]/g, '\\$&');

/** Writes the hooks into `folder`, and returns the bubblewrap arguments that enable them. */
export function installCommitGuard(checkouts: readonly MaskedCheckout[], folder: string): string[] {
  if (checkouts.length === 0) return [];
  rmSync(folder, { recursive: true, force: true });
  const includes = checkouts.map((checkout, index) => {
    const hooks = makeFolder(join(folder, String(index)));
    writeFileSync(join(hooks, 'hook'), hookScript(checkout), { mode: 0o700 });
    for (const name of hookNames) symlinkSync('hook', join(hooks, name));
    writeFileSync(join(hooks, 'config'), `[core]\nhooksPath = ${MOUNT_POINT}/${index}\n`);
    return `[includeIf "gitdir:${asCondition(checkout.ownGitFolder)}"]\npath = ${index}/config\n`;
  });
  writeFileSync(join(folder, 'config'), includes.join(''));
  return [
    ...['--ro-bind', folder, MOUNT_POINT],
    ...['--setenv', 'GIT_CONFIG_PARAMETERS', `'include.path=${MOUNT_POINT}/config'`],
  ];
}
