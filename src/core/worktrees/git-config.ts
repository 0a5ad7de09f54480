// Edits a repository's config in place. git would replace the file, and running sandboxes would lose their read-only
// mount of it.
import { closeSync, ftruncateSync, openSync, readFileSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Context } from '../context.js';
import { LeasemuxError, systemCodeOf } from '../errors.js';
import { pollFor } from '../system/waiting.js';
import { withScratchFolder } from '../workspaces/state-files.js';
import { git, gitLine, tryGit } from './git.js';

const LOCK_TIMEOUT_MS = 5000;

/** The arguments of one `git config` call. */
export type ConfigEdit = readonly string[];

export const removingBranch = (branch: string): ConfigEdit => ['--remove-section', `branch.${branch}`];

function edited(context: Context, cwd: string, content: Buffer, edits: readonly ConfigEdit[]) {
  return withScratchFolder(context, async (folder) => {
    const draft = join(folder, 'config');
    writeFileSync(draft, content);
    for (const edit of edits) {
      // Removing a section that is not there fails.
      const run = edit[0] === '--remove-section' ? tryGit : git;
      await run(context, cwd, ['config', '--file', draft, ...edit]);
    }
    return readFileSync(draft);
  });
}

/** The file is valid after each step, because the write pads a shorter text with blank lines. */
function overwrite(file: string, before: Buffer, after: Buffer): void {
  const padding = Buffer.alloc(Math.max(0, before.length - after.length), '\n');
  const descriptor = openSync(file, 'r+');
  try {
    writeSync(descriptor, Buffer.concat([after, padding]));
    ftruncateSync(descriptor, after.length);
  } finally {
    closeSync(descriptor);
  }
}

/** Takes git's own lock. Returns false if another process has it, or has changed the file. */
function overwriteIfUnchanged(file: string, before: Buffer, after: Buffer): boolean {
  const lock = `${file}.lock`;
  try {
    writeFileSync(lock, after, { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if (systemCodeOf(error) === 'EEXIST') return false;
    throw error;
  }
  try {
    if (!readFileSync(file).equals(before)) return false;
    overwrite(file, before, after);
    return true;
  } finally {
    rmSync(lock);
  }
}

export async function editConfig(context: Context, cwd: string, edits: readonly ConfigEdit[]): Promise<void> {
  const common = await gitLine(context, cwd, ['rev-parse', '--git-common-dir']);
  const file = resolve(cwd, common, 'config');
  const attempt = async () => {
    const before = readFileSync(file);
    const after = await edited(context, cwd, before, edits);
    return after.equals(before) || overwriteIfUnchanged(file, before, after);
  };
  if (await pollFor(attempt, { timeoutMs: LOCK_TIMEOUT_MS })) return;
  throw new LeasemuxError(
    'workspace_unavailable',
    `Cannot change ${file}, because another process has locked it.`,
    `If no git command is running, delete ${file}.lock and retry.`,
  );
}
