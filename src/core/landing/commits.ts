// Creates commits, merges and rebases without a checkout, so a conflict or a crash leaves none half merged.
import { join } from 'node:path';
import type { Context } from '../context.js';
import { LeasemuxError } from '../errors.js';
import type { Environment } from '../system/environment.js';
import { makeFolder } from '../system/files.js';
import { withScratchFolder } from '../workspaces/state-files.js';
import { git, gitFailed, gitLine, gitValue, splitOn, tryGit } from '../worktrees/git.js';

export interface Commit {
  id: string;
  parents: string[];
  message: string;
  author: Environment;
}

export type Merged = { tree: string } | { conflicts: string[] };

export const treeOf = (context: Context, cwd: string, commit: string) =>
  gitLine(context, cwd, ['rev-parse', `${commit}^{tree}`]);

export const commitOf = (context: Context, cwd: string, ref: string) =>
  gitValue(context, cwd, ['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]);

export const isAncestor = async (context: Context, cwd: string, ancestor: string, commit: string) =>
  (await tryGit(context, cwd, ['merge-base', '--is-ancestor', ancestor, commit])).status === 0;

export const changedPaths = async (
  context: Context,
  cwd: string,
  from: string,
  to: string,
  env?: Environment,
) =>
  splitOn(
    '\0',
    await git(context, cwd, ['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, to], { env }),
  );

/** Oldest first. */
export async function listCommits(context: Context, cwd: string, ...range: string[]): Promise<Commit[]> {
  const format = ['--format=%P%x00%an%x00%ae%x00%ad%x00%B%x00', '--date=raw', '--encoding=UTF-8'];
  const listing = await git(context, cwd, [
    'rev-list',
    '--reverse',
    '--topo-order',
    ...format,
    ...range,
    '--',
  ]);
  return [...listing.matchAll(/commit (\w+)\n((?:[^\0]*\0){5})/g)].map(([, id = '', fields = '']) => {
    const [parents = '', name, email, date, message = ''] = fields.split('\0');
    const author = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: `@${date}` };
    return { id, parents: splitOn(' ', parents), message: message.trim(), author };
  });
}

export async function createCommit(
  context: Context,
  cwd: string,
  {
    tree,
    parents,
    message,
    author,
  }: { tree: string; parents: string[]; message: string; author?: Environment },
): Promise<string> {
  // Unlike `git commit`, commit-tree does not read this setting.
  const signs = (await gitValue(context, cwd, ['config', '--bool', 'commit.gpgSign'])) === 'true';
  const args = ['commit-tree', ...(signs ? ['-S'] : []), ...parents.flatMap((id) => ['-p', id]), tree];
  return gitLine(context, cwd, ['-c', 'i18n.commitEncoding=UTF-8', ...args], {
    input: `${message.trim()}\n`,
    env: author,
  });
}

export async function unmergedPaths(context: Context, cwd: string, env?: Environment): Promise<string[]> {
  const entries = splitOn('\0', await git(context, cwd, ['ls-files', '-z', '--unmerged'], { env }));
  return [...new Set(entries.map((entry) => entry.slice(entry.indexOf('\t') + 1)))];
}

/** Merges in an empty folder with its own index. Unlike `git merge-tree`, this works before git 2.38. */
function mergeTrees(
  context: Context,
  cwd: string,
  bases: string[],
  ours: string,
  theirs: string,
): Promise<Merged> {
  return withScratchFolder(context, async (folder) => {
    const env = { GIT_INDEX_FILE: join(folder, 'index'), GIT_WORK_TREE: makeFolder(join(folder, 'files')) };
    const settings = ['-c', 'core.splitIndex=false', '-c', 'core.sparseCheckout=false'];
    await git(context, cwd, [...settings, 'read-tree', ours], { env });
    const merge = await tryGit(context, cwd, [...settings, 'merge-recursive', ...bases, '--', ours, theirs], {
      env,
    });
    if (merge.status === 0)
      return { tree: await gitLine(context, cwd, [...settings, 'write-tree'], { env }) };
    if (merge.status !== 1) throw gitFailed(cwd, merge);
    return { conflicts: await unmergedPaths(context, cwd, env) };
  });
}

export async function mergeCommits(
  context: Context,
  cwd: string,
  ours: string,
  theirs: string,
): Promise<Merged> {
  const bases = splitOn('\n', await git(context, cwd, ['merge-base', '--all', ours, theirs]));
  return mergeTrees(context, cwd, bases, ours, theirs);
}

/** Replays the commits of `head` on `onto`, and drops those that become empty. */
export async function rebaseCommits(
  context: Context,
  cwd: string,
  head: string,
  onto: string,
): Promise<{ commit: string } | { conflicts: string[] }> {
  const commits = await listCommits(context, cwd, '--right-only', '--cherry-pick', `${onto}...${head}`);
  let commit = onto;
  for (const { id, parents, message, author } of commits.filter(({ parents }) => parents.length < 2)) {
    const merged = await mergeTrees(context, cwd, parents, commit, id);
    if ('conflicts' in merged) return merged;
    if (merged.tree !== (await treeOf(context, cwd, commit)))
      commit = await createCommit(context, cwd, { tree: merged.tree, parents: [commit], message, author });
  }
  if (commits.every(({ parents }) => parents.length < 2)) return { commit };

  const whole = await mergeCommits(context, cwd, head, onto);
  if ('conflicts' in whole) return whole;
  if (whole.tree === (await treeOf(context, cwd, commit))) return { commit };
  throw new LeasemuxError(
    'not_allowed',
    'A merge commit on the branch has changes of its own, which a rebase would lose.',
    'Land it with --squash or --merge.',
  );
}
