// What `land --pr` needs: a remote to push to, and the user's `gh`.
import type { Context } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { findProgram } from '../system/files.js';
import type { Refs } from '../worktrees/branch.js';
import { gitValue } from '../worktrees/git.js';

export function requireGh({ env }: Context): string {
  const gh = findProgram('gh', env);
  if (gh) return gh;
  throw new LeasemuxError(
    'workspace_unavailable',
    '--pr needs gh, the GitHub CLI, which is not on PATH.',
    'Install it, then run: gh auth login',
  );
}

/** The remote that `git push` would use. */
export async function pushRemoteOf(
  context: Context,
  common: string,
  { remotes, defaultRemote }: Refs,
  branch: string,
): Promise<string> {
  const keys = [`branch.${branch}.pushRemote`, 'remote.pushDefault', `branch.${branch}.remote`];
  const configured = await Promise.all(keys.map((key) => gitValue(context, common, ['config', key])));
  const remote = [...configured, defaultRemote, ...(remotes.length === 1 ? remotes : [])].find(
    (one) => one !== undefined && remotes.includes(one),
  );
  if (remote !== undefined) return remote;
  throw new LeasemuxError(
    'workspace_unavailable',
    `There is no remote to push ${branch} to.`,
    remotes.length === 0
      ? 'Add one with git remote add.'
      : 'Choose one. Run: git config remote.pushDefault REMOTE',
  );
}
