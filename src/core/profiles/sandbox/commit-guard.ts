// Placeholders do not stop `git commit PATH` or `git rm` from deleting a hidden file, so a hook refuses that
// commit. It is configured through the sandbox's environment, and the repository stays as it is.
import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { makeFolder } from '../../system/files.js';
import { shellLine } from '../../format/text.js';
import type { MaskedCheckout } from './tracked-files.js';

const MOUNT_POINT = '/run/leasemux/git';

// Ours take the place of the repository's hooks, so each of these must pass its call on.
const hookNames = `
  applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg commit-msg
  post-commit pre-rebase post-checkout post-merge pre-push pre-receive update post-receive post-update
  reference-transaction pre-auto-gc post-rewrite sendemail-validate post-index-change`
  .trim()
  .split(/\s+/);

/** A mask with shown paths needs a list of its own: an exclusion would also cover the masks inside those. */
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

// prepare-commit-msg, because --no-verify skips pre-commit.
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

/** A path as a pattern that matches only itself, in the quotes of a config section's name. */
const asCondition = (path: string) => path.replace(/[\\*?[]/g, '\\$&').replace(/[\\"]/g, '\\$&');

/** Writes the hooks into `folder`, and returns bubblewrap's arguments that put them into effect. */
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
