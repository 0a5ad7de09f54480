// Runs the user's git hooks for a commit that a landing creates. A hook usually runs the project's code, such as its
// linter, so it runs as the check does.
import { closeSync, constants, fstatSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { shellLine } from '../format/text.js';
import { isExecutable, isFile } from '../system/files.js';
import { git, hooksFolder } from '../worktrees/git.js';
import { setupProgram } from '../worktrees/setup.js';
import { withCheckLock } from './check.js';
import { closeJob, runJob } from './job.js';
import type { Landing } from './plan.js';
import { stoppedBy } from './problems.js';

type Hook = [name: string, ...args: string[]];

export const usersHooks = (call: Call, { checkout, baseCheckout }: Landing) =>
  hooksFolder(call, checkout.worktree.path, checkout.repository.main.isBare ? baseCheckout : undefined);

async function installed(call: Call, landing: Landing, hooks: Hook[]): Promise<[string, Hook][]> {
  const folder = await usersHooks(call, landing);
  if (folder === undefined) return [];
  return hooks
    .map((hook): [string, Hook] => [join(folder, hook[0]), hook])
    .filter(([file]) => isFile(file) && isExecutable(file));
}

export const hasHook = async (call: Call, landing: Landing, name: string) =>
  (await installed(call, landing, [[name]])).length > 0;

/** Throws if one of them refuses. */
export async function runHooks(
  call: Call,
  landing: Landing,
  hooks: Hook[],
  variables: string[] = [],
): Promise<void> {
  for (const [file, [name, ...args]] of await installed(call, landing, hooks)) {
    const preamble = shellLine(['export', 'GIT_EDITOR=:', ...variables]);
    const argv = setupProgram([shellLine([file, ...args])], call.env, 'exec </dev/null', preamble);
    const { terminal, exitCode, output } = await withCheckLock(call, landing.root, () =>
      runJob(call, landing.checkout, { name: 'git-hook', argv, folder: '.' }),
    );
    if (exitCode !== 0) throw stoppedBy(call, landing, { kind: 'hook', command: name, exitCode, output });
    await closeJob(call, terminal);
  }
}

/** A sandbox can write to the git folder, and could replace the file with a link to one that it may not read. */
function readMessage(file: string): string {
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const message = fstatSync(descriptor).isFile() ? readFileSync(descriptor, 'utf8').trim() : '';
    if (message) return message;
    throw new LeasemuxError('hook_refused', 'A git hook emptied the commit message.', 'Nothing was landed.');
  } finally {
    closeSync(descriptor);
  }
}

/** Runs the hooks as `git commit` or `git merge` would, with `tree` staged. Returns the message, which they may edit. */
export async function runCommitHooks(
  call: Call,
  landing: Landing,
  { tree, message, isMerge = false }: { tree: string; message: string; isMerge?: boolean },
): Promise<string> {
  const { gitDir } = landing.checkout.worktree;
  const [index, messageFile] = [join(gitDir, 'leasemux-index'), join(gitDir, 'LEASEMUX_MSG')];
  const hooks: Hook[] = [
    [isMerge ? 'pre-merge-commit' : 'pre-commit'],
    ['prepare-commit-msg', messageFile, isMerge ? 'merge' : 'message'],
    ['commit-msg', messageFile],
  ];
  if ((await installed(call, landing, hooks)).length === 0) return message;
  const removeFiles = () =>
    [index, messageFile].forEach((file) => rmSync(file, { recursive: true, force: true }));
  removeFiles();
  try {
    // In a copy of the index, so a refusal leaves what the user had staged.
    await git(call, landing.root, ['read-tree', '--reset', `--index-output=${index}`, tree]);
    writeFileSync(messageFile, `${message.trim()}\n`, { flag: 'wx' });
    await runHooks(call, landing, hooks, [`GIT_INDEX_FILE=${index}`]);
    return readMessage(messageFile);
  } finally {
    removeFiles();
  }
}
