import { type Area, firstShown, inside } from './area.js';
import { ACCENT } from './palette.js';
import { Panel } from './Panel.js';
import { bold, clip, dim, fit, type Span, span, widthOf, wrap } from './spans.js';

export interface Column<T> {
  title: string;
  /** The column without a width takes the remaining space. Columns that do not fit are dropped from the right. */
  width?: number;
  /** Limits the column without a width, so that the others stay near it on a wide screen. */
  maxWidth?: number;
  cell(item: T): Span[];
}

interface TableProps<T> extends Area {
  columns: readonly Column<T>[];
  items: readonly T[];
  cursor: number;
  top?: number;
  /** Shown when there are no items. */
  empty: string;
}

const GUTTER = 2;
const MIN_FLEXIBLE = 14;
const gap = span(' ');

function sized<T>(columns: readonly Column<T>[], room: number): (Column<T> & { width: number })[] {
  const rest = room - columns.reduce((sum, { width }) => sum + (width ?? 0), 0);
  if (rest < MIN_FLEXIBLE && columns.length > 1) return sized(columns.slice(0, -1), room);
  return columns.map((column) => ({
    ...column,
    width: Math.min(room, column.width ?? Math.min(rest, column.maxWidth ?? rest)),
  }));
}

/** A cell may overflow into empty cells to its right, as a workspace's branch does. */
function cellsOf<T>(item: T, columns: readonly (Column<T> & { width: number })[]): Span[] {
  const cells: Span[] = [];
  let room = 0;
  for (const [index, { cell, width }] of [...columns.entries()].reverse()) {
    const spans = cell(item);
    room += width;
    if (index > 0 && spans.every(({ text }) => text === '')) continue;
    cells.unshift(...fit(spans, room - 1), gap);
    room = 0;
  }
  return cells;
}

/** A list with a cursor. Only the rows on screen are built. */
export function Table<T>({ columns, items, cursor, top, empty, ...area }: TableProps<T>) {
  const room = inside(area);
  const visible = sized(columns, room.width - GUTTER);
  const title = visible.flatMap(({ title: label, width }) => {
    const heading = [bold(` ${label} `)];
    return [...heading, dim('─'.repeat(Math.max(0, width - widthOf(heading))))];
  });

  const first = firstShown(items.length, cursor, room.height, top);
  const lines = items.slice(first, first + room.height).map((item, offset) => {
    const cells = cellsOf(item, visible);
    if (first + offset !== cursor) return [span('  '), ...cells];
    return [
      span('❯ ', { color: ACCENT, bold: true }),
      ...cells.map(({ text, style }) => span(text, { ...style, bold: true, dimColor: false })),
    ];
  });
  return (
    <Panel
      {...area}
      title={clip([dim('─'), ...title], room.width, '')}
      scrolled={first}
      note={items.length > room.height ? ` ${Math.min(cursor + 1, items.length)} of ${items.length} ` : ''}
      lines={items.length > 0 ? lines : wrap(empty, room.width, room.height)}
    />
  );
}
