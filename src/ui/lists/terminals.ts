// The Terminals view: hosts, workspaces, their worktrees and their terminals, as a tree.
import { workspaceLabel } from '../../core/format/labels.js';
import { plural } from '../../core/format/text.js';
import { ACCENT, ERROR, WARNING } from '../components/palette.js';
import { bold, dim, type Span, span } from '../components/spans.js';
import { terminalTabs } from '../preview/tab-table.js';
import { errorOfHost } from '../state/hosts.js';
import { type Row, treeRows } from '../state/listings.js';
import { memoised } from '../state/memoised.js';
import type { State } from '../state/model.js';
import { activityCell, activityQuery } from './activity.js';
import { STATE_WIDTH, stateCell, symbolOf } from './cells.js';
import type { ViewDefinition } from './definition.js';
import { welcome } from './welcome.js';
import { noteQueries, notesOn } from './workspace-notes.js';

type RowOf<Kind extends Row['kind']> = Extract<Row, { kind: Kind }>;

function workspaceName({ workspace, folded, nested }: RowOf<'workspace'>): Span[] {
  const { name, root, running, git } = workspace;
  const arrow = dim(`${nested ? '  ' : ''}${folded || !running ? '▸' : '▾'} `);
  const title = running ? bold : dim;
  if (nested && git) return [arrow, title(git.branch)];
  return [
    arrow,
    dim(git && git.repository !== root ? '↳ ' : ''),
    title(name),
    dim(git ? `  ${git.branch}` : ''),
  ];
}

function terminalName({ key, terminal, depth = 0, nested }: RowOf<'terminal'>, { marked }: State): Span[] {
  const isNamed = !terminal.paneId || !terminal.address.endsWith(terminal.paneId);
  return [
    // The popup's first rows are under no workspace.
    marked.has(key) ? span('* ', { color: WARNING }) : span(terminal.name === terminal.address ? '' : '  '),
    span('  '.repeat(depth + (nested ? 1 : 0))),
    symbolOf(terminal),
    span(terminal.name),
    dim(terminal.lead && depth === 0 ? ` for ${terminal.lead}` : ''),
    dim(terminal.headless ? ' headless' : isNamed ? '' : ` ${terminal.paneId}`),
  ];
}

function nameOf(row: Row, state: State): Span[] {
  if (row.kind === 'terminal') return terminalName(row, state);
  if (row.kind === 'workspace') return workspaceName(row);
  return row.kind === 'host' ? [span(`@ ${row.host}`, { color: ACCENT, bold: true })] : [];
}

function stateOf(row: Row, state: State): Span[] {
  if (row.kind === 'terminal') return stateCell(row, state);
  if (row.kind === 'host') return [span(errorOfHost(state, row.host)?.label ?? '', { color: ERROR })];
  if (row.kind !== 'workspace') return [];
  const { workspace, folded } = row;
  return [dim(workspaceLabel(workspace) || (folded ? plural(workspace.terminals.length, 'terminal') : ''))];
}

function detailOf(row: Row, state: State, width: number): Span[] {
  if (row.kind === 'terminal') return activityCell(row, state, width);
  return row.kind === 'workspace' ? notesOn(row.workspace, state, width) : [];
}

export const terminalsView: ViewDefinition = {
  title: 'Terminals',
  rows: memoised(['workspaces', 'filter', 'folded', 'hosts'], treeRows),
  columns: (state) => [
    { title: 'Name', width: 'content', maxWidth: 32, cell: (row) => nameOf(row, state) },
    { title: 'State', width: 'content', minWidth: STATE_WIDTH, cell: (row) => stateOf(row, state) },
    { title: 'Activity', cell: (row, width) => detailOf(row, state, width) },
  ],
  rowQueries(row, state) {
    if (row.kind === 'terminal') return [activityQuery(row, state)];
    return row.kind === 'workspace' && !state.popup ? noteQueries(row.workspace, state) : [];
  },
  empty: (state) => (state.popup ? 'No workspaces yet. Open one with: lmx open DIR' : welcome(state)),
  tabs: terminalTabs,
  beside: true,
  footer: [
    'attach',
    'open',
    'send',
    'take',
    'kill',
    'type',
    'launch',
    'diff',
    'next',
    'filter',
    'worktree',
    'nextTab',
    'watch',
    'copy',
    'quit',
  ],
};
