// Each repository's worktrees, as `worktree ls` last described them.
import { basename } from 'node:path';
import fuzzysort from 'fuzzysort';
import type { Result } from '../../core/operations/table.js';
import type { Workspace } from '../../core/types.js';
import type { Row } from '../state/listings.js';
import { memoised } from '../state/memoised.js';
import type { OnHost, State, Subject } from '../state/model.js';
import { type Query, query, resultOf } from '../state/query.js';

export type Worktree = Result<'worktree.ls'>['worktrees'][number];

export type Repository = OnHost<{ path: string; workspaces: OnHost<Workspace>[] }>;

export type WorktreeRow = Extract<Row, { kind: 'custom' }> & { repository: Repository } & (
    | { worktree: Worktree; subject: Subject }
    /** The repository could not be read. */
    | { worktree?: undefined; error: string }
  );

/** A listing runs git in every worktree, which can cost more than the rest of a minute's refreshes together. */
const LIST_EVERY_MS = { active: 10_000, quiet: 60_000, stopped: 300_000 };

export const pathKey = (host: string | undefined, path: string) => `${host ?? ''}\0${path}`;

export const isWorktree = ({ git, root }: Workspace) => git !== null && git.repository !== root;

export const nameOf = ({ branch, root }: Worktree) => branch ?? basename(root);

/** Those of the listed workspaces, in their order. */
function groupByRepository({ workspaces }: Pick<State, 'workspaces'>): Map<string, Repository> {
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

/** Loaded again as soon as a terminal changes its status, because a turn or a check has started or ended. */
export function listingQuery({ jobs }: State, repository: Repository): Query {
  const { workspaces } = repository;
  const terminals = workspaces.flatMap((workspace) => workspace.terminals);
  const statuses = workspaces.map(({ root, git, terminals: own }) => [
    root,
    git?.branch,
    own.map(({ status }) => status),
  ]);
  return query(listingCall(repository), {
    maxAgeMs: LIST_EVERY_MS[workspaces.some(({ running }) => running) ? 'quiet' : 'stopped'],
    version: JSON.stringify([jobs.finished, statuses]),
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

/** Stands for a worktree that has never been opened. Its name is its path, so it is no other workspace's. */
const unopened = ({ host, path }: Repository, worktree: Worktree): OnHost<Workspace> => ({
  name: worktree.root,
  key: null,
  root: worktree.root,
  managed: true,
  running: false,
  instance: null,
  sessionId: null,
  git: { branch: nameOf(worktree), repository: path },
  terminals: [],
  host,
});

/** Keys that act on a terminal go to the worktree's agent, if it has exactly one. */
function subjectOf(repository: Repository, worktree: Worktree): Subject {
  const own = repository.workspaces.filter(({ root }) => root === worktree.root);
  const workspace = own.find(({ running }) => running) ?? own[0] ?? unopened(repository, worktree);
  const agents = workspace.terminals.filter(({ agent }) => agent !== null);
  return { workspace, terminal: agents.length === 1 ? agents[0] : undefined };
}

function rowsIn(state: Pick<State, 'display' | 'filter'>, repository: Repository): WorktreeRow[] {
  const { host, path } = repository;
  const { value, error } = listingOf(state, repository) ?? {};
  const common = { kind: 'custom', host, repository } as const;
  const matches = (name: string) =>
    state.filter.trim() === '' || fuzzysort.single(state.filter, `${basename(path)} ${name}`) !== null;
  if (error !== undefined) return matches('') ? [{ ...common, key: pathKey(host, path), error }] : [];
  return (value?.worktrees ?? [])
    .filter((worktree) => matches(nameOf(worktree)))
    .map((worktree) => ({
      ...common,
      key: pathKey(host, worktree.root),
      worktree,
      subject: subjectOf(repository, worktree),
    }));
}

export const worktreeRows = memoised(['workspaces', 'display', 'filter'], (state) =>
  [...groupByRepository(state).values()].flatMap((repository) => rowsIn(state, repository)),
);
