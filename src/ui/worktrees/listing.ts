// Each repository's worktrees, as `worktree ls` last described them.
import { basename } from 'node:path';
import { formatDuration } from '../../core/format/duration.js';
import type { Result } from '../../core/operations/table.js';
import type { Workspace } from '../../core/types.js';
import { memoised } from '../state/memoised.js';
import type { OnHost, State } from '../state/model.js';
import { type Query, query, resultOf } from '../state/query.js';

export type Worktree = Result<'worktree.ls'>['worktrees'][number];

export type Discarded = Result<'worktree.discarded'>['discarded'][number];

export type Repository = OnHost<{ path: string; workspaces: OnHost<Workspace>[] }>;

/** A listing runs git in every worktree, which can cost more than the rest of a minute's refreshes together. */
const LIST_EVERY_MS = { active: 10_000, quiet: 60_000, stopped: 300_000 };

export const pathKey = (host: string | undefined, path: string) => `${host ?? ''}\0${path}`;

export const isWorktree = ({ git, root }: Workspace) => git !== null && git.repository !== root;

export const nameOf = ({ branch, root }: Worktree) => branch ?? basename(root);

/** Those of the listed workspaces, in their order. */
export function groupByRepository({ workspaces }: Pick<State, 'workspaces'>): Map<string, Repository> {
  const repositories = new Map<string, Repository>();
  for (const workspace of workspaces ?? []) {
    const { git, host } = workspace;
    if (!git) continue;
    const key = pathKey(host, git.repository);
    const repository = repositories.get(key) ?? { host, path: git.repository, workspaces: [] };
    repositories.set(key, repository);
    repository.workspaces.push(workspace);
  }
  return repositories;
}

export const repositoriesOf = memoised(['workspaces'], groupByRepository);

export const repositoryOf = (state: State, { host, git }: OnHost<Workspace>) =>
  git ? repositoriesOf(state).get(pathKey(host, git.repository)) : undefined;

const listingCall = ({ host, path }: Repository) =>
  ({ name: 'worktree.ls', input: { dir: path }, host }) as const;

/**
 * Loaded again as soon as a terminal changes its status, because a turn or a check has started or ended, and when the
 * Worktrees view opens, because files can also be edited outside tmux.
 */
export function listingQuery({ jobs, view }: State, repository: Repository): Query {
  const { workspaces } = repository;
  const terminals = workspaces.flatMap((workspace) => workspace.terminals);
  const statuses = workspaces.map(({ root, git, terminals: own }) => [
    root,
    git?.branch,
    own.map(({ status }) => status),
  ]);
  const isShown = view === 'worktrees';
  return query(listingCall(repository), {
    maxAgeMs:
      LIST_EVERY_MS[isShown ? 'active' : workspaces.some(({ running }) => running) ? 'quiet' : 'stopped'],
    version: JSON.stringify([jobs.finished, isShown, statuses]),
    afterOutput: { addresses: terminals.map(({ address }) => address), minAgeMs: LIST_EVERY_MS.active },
  });
}

export const listingOf = (state: Pick<State, 'display'>, repository: Repository) =>
  resultOf(state, query(listingCall(repository), { maxAgeMs: Infinity }));

/** Undefined for a main checkout, and until the listing has loaded. */
export function worktreeOf(state: State, workspace: OnHost<Workspace>): Worktree | undefined {
  const repository = isWorktree(workspace) ? repositoryOf(state, workspace) : undefined;
  return (
    repository && listingOf(state, repository)?.value?.worktrees.find(({ root }) => root === workspace.root)
  );
}

const discardedCall = (host: string | undefined) =>
  ({ name: 'worktree.discarded', input: {}, host }) as const;

/** Loaded again when a workspace has come or gone, because another process may have discarded it. */
export const discardedQuery = ({ jobs, workspaces }: State, host: string | undefined): Query =>
  query(discardedCall(host), {
    maxAgeMs: LIST_EVERY_MS.quiet,
    version: `${jobs.finished} ${workspaces?.length}`,
  });

export const discardedOn = (state: Pick<State, 'display'>, host: string | undefined): Discarded[] =>
  resultOf(state, query(discardedCall(host), { maxAgeMs: Infinity }))?.value?.discarded ?? [];

export const discardedAgo = ({ discardedAt }: Discarded, now: number) =>
  `discarded ${/^\d+\w/.exec(formatDuration(now - Date.parse(discardedAt)))?.[0]} ago`;
