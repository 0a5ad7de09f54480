// What the visible part of the screen needs to have loaded.
import { firstShown, inside } from '../components/area.js';
import { layoutOf } from './layout.js';
import type { State } from './model.js';
import { previewOf } from './preview.js';
import type { Query } from './query.js';
import { cursorIndex, rowsOf } from './rows.js';
import { views } from './view-table.js';

/** The view's own queries, then those of its visible rows, starting with the selected one. */
export function listQueries(state: State): Query[] {
  const { list } = layoutOf(state);
  const view = views[state.view];
  const own = view.queries?.(state) ?? [];
  if (!list) return own;
  const rows = rowsOf(state);
  const cursor = cursorIndex(state, rows);
  const { height } = inside(list);
  const first = firstShown(rows.length, cursor, height, state.cursors[state.view].top);
  const visible = new Set([...rows.slice(cursor, cursor + 1), ...rows.slice(first, first + height)]);
  return [...own, ...[...visible].flatMap((row) => view.rowQueries?.(row, state) ?? [])];
}

export function previewQueries(state: State): Query[] {
  const preview = previewOf(state);
  return preview?.tab.queries?.(preview.context) ?? [];
}
