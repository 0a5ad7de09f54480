import type { Area } from '../components/area.js';
import { Table } from '../components/Table.js';
import { keyFor } from '../state/keys.js';
import { memoisedIgnoring } from '../state/memoised.js';
import type { State } from '../state/model.js';
import { cursorIndex, rowsOf } from '../state/rows.js';
import { views } from '../state/view-table.js';

function emptyText(state: State) {
  if (!state.workspaces) return 'Loading…';
  if (!state.filter) return views[state.view].empty(state);
  return `Nothing matches the filter. Press ${state.mode.kind === 'filter' ? 'esc' : keyFor(state, 'back')} to clear it.`;
}

// No cell shows these, so moving the cursor builds no row again.
const columnsOf = memoisedIgnoring(['cursors', 'clock', 'typing', 'notice', 'preview'], (state) =>
  views[state.view].columns(state),
);

export function List({ state, ...area }: { state: State } & Area) {
  const rows = rowsOf(state);
  return (
    <Table
      {...area}
      columns={columnsOf(state)}
      items={rows}
      cursor={cursorIndex(state, rows)}
      top={state.cursors[state.view].top}
      empty={emptyText(state)}
    />
  );
}
