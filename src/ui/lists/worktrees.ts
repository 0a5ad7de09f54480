// The Worktrees view: each task's worktree, and how far it is from landing.
import { basename } from 'node:path';
import type { Column } from '../components/columns.js';
import { ERROR } from '../components/palette.js';
import { clip, dim, endOf, joined, type Span, span, widthOf } from '../components/spans.js';
import { terminalTabs } from '../preview/tab-table.js';
import { summaryTab } from '../preview/worktree-summary.js';
import { onHost } from '../state/hosts.js';
import { keyFor } from '../state/keys.js';
import type { State, Subject } from '../state/model.js';
import { jobMark } from '../worktrees/jobs.js';
import {
  discardedAgo,
  discardedQuery,
  listingOf,
  listingQuery,
  repositoriesOf,
  type Worktree,
} from '../worktrees/listing.js';
import {
  checkMark,
  conflictMark,
  linesMark,
  marksWithin,
  problemMark,
  pullRequestMark,
} from '../worktrees/marks.js';
import { machinesOf, type WorktreeRow, worktreeRows } from '../worktrees/rows.js';
import { stateCell, symbolOf } from './cells.js';
import type { ViewDefinition } from './definition.js';

/** Cut in the middle, because the branches of one task differ only at the end. */
function withinWidth(name: string, width: number): string {
  if (widthOf([span(name)]) <= width) return name;
  const start = clip([span(name)], Math.floor(width / 3), '')[0]?.text ?? '';
  return start + endOf(name, width - widthOf([span(start)]));
}

function agentsOf({ workspace }: Subject, state: State): Span[] {
  if (!workspace.running) return [dim('not open')];
  const agents = workspace.terminals.filter(({ agent }) => agent !== null);
  return joined(
    agents.map((terminal) => [
      symbolOf(terminal),
      span(`${terminal.name} `),
      ...stateCell({ workspace, terminal }, state),
    ]),
    span('  '),
  );
}

function activityOf(row: WorktreeRow, state: State, width: number): Span[] {
  if (row.shows === 'discarded') return [dim(discardedAgo(row.discarded, state.now))];
  if (row.shows === 'error') return [span(`✗ ${row.error}`, { color: ERROR })];
  const { worktree, subject } = row;
  return marksWithin(
    [
      [3, problemMark(worktree)],
      [2, conflictMark(worktree)],
      [0, pullRequestMark(worktree.pr)],
      [1, agentsOf(subject, state)],
    ],
    width,
  );
}

const column = (
  title: string,
  cell: (worktree: Worktree, row: WorktreeRow) => Span[],
): Column<WorktreeRow> => ({
  title,
  width: 'content',
  cell: (row) => (row.shows === 'worktree' ? cell(row.worktree, row) : []),
});

function columns(state: State): Column<WorktreeRow>[] {
  const rows = worktreeRows(state);
  const isMixed = rows.some(
    ({ repository, host }) => repository !== rows[0]?.repository || host !== undefined,
  );
  const titleOf = ({ host, repository, name }: WorktreeRow) =>
    isMixed || !name ? `${onHost(host, basename(repository))} ${name}` : name;
  return [
    {
      title: 'Worktree',
      width: 'content',
      maxWidth: 48,
      cell: (row, width) => [(row.shows === 'discarded' ? dim : span)(withinWidth(titleOf(row), width))],
    },
    column('Commits', ({ ahead, behind }) => (ahead === null ? [] : [span(`↑${ahead}`), dim(` ↓${behind}`)])),
    column('Lines', (worktree) => (worktree.files === 0 ? [dim('none')] : linesMark(worktree))),
    {
      ...column('Check', (worktree, { host }) => {
        const job = jobMark(state, host, worktree.root);
        return job.length > 0 ? job : checkMark(worktree);
      }),
      minWidth: 12,
    },
    { title: 'Activity', cell: (row, width) => activityOf(row, state, width) },
  ];
}

function empty(state: State): string {
  const repositories = [...repositoriesOf(state).values()];
  if (repositories.length === 0)
    return `No workspace is a git checkout. Press ${keyFor(state, 'open')} to open one.`;
  if (repositories.some((repository) => !listingOf(state, repository))) return 'Loading…';
  return `No worktrees yet. Press ${keyFor(state, 'worktree')} to give an agent a task in one.`;
}

export const worktreesView: ViewDefinition<WorktreeRow> = {
  title: 'Worktrees',
  rows: worktreeRows,
  columns,
  queries: (state) => [
    ...[...repositoriesOf(state).values()].map((repository) => listingQuery(state, repository)),
    ...machinesOf(state).map((host) => discardedQuery(state, host)),
  ],
  empty,
  tabs: [summaryTab, ...terminalTabs],
  footer: ['worktree', 'attach', 'send', 'filter', 'quit'],
};
