// The rows of the Worktrees view: each repository's worktrees, then those that can be brought back.
import { basename } from 'node:path';
import fuzzysort from 'fuzzysort';
import type { Workspace } from '../../core/types.js';
import type { Row } from '../state/listings.js';
import { memoised } from '../state/memoised.js';
import type { OnHost, State, Subject } from '../state/model.js';
import {
  type Discarded,
  discardedOn,
  groupByRepository,
  listingOf,
  nameOf,
  pathKey,
  type Repository,
  type Worktree,
} from './listing.js';

export type WorktreeRow = Extract<Row, { kind: 'custom' }> & { repository: string; name: string } & (
    | { shows: 'worktree'; worktree: Worktree; subject: Subject }
    | { shows: 'discarded'; discarded: Discarded }
    /** The repository could not be read. */
    | { shows: 'error'; error: string }
  );

type Loaded = Pick<State, 'display'>;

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

function rowsIn(state: Loaded, repository: Repository): WorktreeRow[] {
  const { host, path } = repository;
  const { value, error } = listingOf(state, repository) ?? {};
  const common = { kind: 'custom', host, repository: path } as const;
  if (error !== undefined) return [{ ...common, shows: 'error', key: pathKey(host, path), name: '', error }];
  return (value?.worktrees ?? []).map((worktree) => ({
    ...common,
    shows: 'worktree',
    key: pathKey(host, worktree.root),
    name: nameOf(worktree),
    worktree,
    subject: subjectOf(repository, worktree),
  }));
}

/** An undo brings back a branch's latest discard, so earlier ones have no row. */
function discardedRows(state: Loaded, host: string | undefined): WorktreeRow[] {
  const rows = new Map<string, WorktreeRow>();
  for (const discarded of discardedOn(state, host)) {
    const { repository, branch: name } = discarded;
    const key = `${pathKey(host, repository)}\0${name}`;
    if (!rows.has(key))
      rows.set(key, { kind: 'custom', shows: 'discarded', key, host, repository, name, discarded });
  }
  return [...rows.values()];
}

export const machinesOf = ({ hosts }: Pick<State, 'hosts'>) => [undefined, ...hosts.keys()];

export const worktreeRows = memoised(['workspaces', 'hosts', 'display', 'filter'], (state) =>
  [
    ...[...groupByRepository(state).values()].flatMap((repository) => rowsIn(state, repository)),
    ...machinesOf(state).flatMap((host) => discardedRows(state, host)),
  ].filter(
    ({ repository, name }) =>
      state.filter.trim() === '' ||
      fuzzysort.single(state.filter, `${basename(repository)} ${name}`) !== null,
  ),
);
