// What `worktree add` and `worktree remove` both take and check first.
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { ceilingOf } from '../profiles/ceiling.js';
import { confines } from '../profiles/profile.js';
import { realDirectory } from '../workspaces/root.js';

export interface WorktreeRef {
  branch: string;
  /** A directory in the repository. Defaults to the current one. */
  dir?: string;
}

/** The real path of `dir`. Throws if the caller may not change worktrees. */
export async function authorizedDirectory(call: Call, { dir = '.' }: WorktreeRef): Promise<string> {
  // git runs the repository's hooks, and writes outside the workspace.
  if (confines(await ceilingOf(call, call.cwd)))
    throw new LeasemuxError(
      'not_allowed',
      'A confined agent cannot add or remove worktrees.',
      'Ask the user to do it.',
    );
  return realDirectory(dir, { cwd: call.cwd, home: call.paths.home });
}
