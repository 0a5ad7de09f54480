// Where a checkout's unsent comments and review mark are stored.
import { join } from 'node:path';
import type { Context } from '../context.js';
import { workspaceKey } from '../workspaces/identity.js';
import type { Worktree } from '../worktrees/repository.js';

export const reviewsFolder = ({ store }: Context) => join(store.folder, 'reviews');

export const reviewFolder = (context: Context, { path }: Pick<Worktree, 'path'>) =>
  join(reviewsFolder(context), workspaceKey(path));
