// How a table's columns share its width.
import { fit, type Span, span, widthOf } from './spans.js';

export interface Column<T> {
  title: string;
  /**
   * A number includes the gap after the column. `content` is as wide as its widest cell. The column without
   * a width takes the remaining space.
   */
  width?: number | 'content';
  minWidth?: number;
  maxWidth?: number;
  /** `width` is the room that the cell has. A longer cell is cut. */
  cell(item: T, width: number): Span[];
}

const GAP = 2;
const MIN_FLEXIBLE = 14;
/** In a narrow table, content columns shrink as far as this before any column is dropped. */
const MIN_SHRUNK = 15;
/** They also shrink, but less far, to leave this share of the width to the flexible column. */
const FLEXIBLE_SHARE = 0.4;
const MAX_FLEXIBLE_CLAIM = 32;
const COMFORTABLE = 20;

const sum = (numbers: readonly number[]) => numbers.reduce((total, one) => total + one, 0);
const isEmpty = (spans: readonly Span[]) => spans.every(({ text }) => text === '');

/** Measures from the right, because a cell that can overflow into its empty neighbour needs less of its own. */
function measure<T>(columns: readonly Column<T>[], items: readonly T[]): number[] {
  const widths: number[] = [];
  let spare = items.map(() => 0);
  for (const { title, width, minWidth = 0, maxWidth = Infinity, cell } of columns.toReversed()) {
    if (width !== 'content') {
      widths.unshift(width ?? 0);
      spare = spare.map(() => 0);
      continue;
    }
    const cells = items.map((item) => widthOf(cell(item, maxWidth)));
    const widest = cells.reduce((most, one, row) => Math.max(most, one - (spare[row] ?? 0)), minWidth);
    const own = Math.max(title.length + 1, Math.min(widest, maxWidth)) + GAP;
    widths.unshift(own);
    spare = cells.map((one, row) => (one === 0 ? own + (spare[row] ?? 0) : 0));
  }
  return widths;
}

// All rows are measured, so that scrolling moves no column, but only once for each list of rows.
const measured = new WeakMap<readonly unknown[], number[]>();

/** Narrows the widest content column, one cell at a time, until all fit in `room` or none is above `floor`. */
function shrink<T>(columns: readonly Column<T>[], wanted: number[], room: number, floor: number): number[] {
  const widths = [...wanted];
  for (let excess = sum(widths) - room; excess > 0; excess--) {
    const candidates = widths.map((width, index) => (columns[index]?.width === 'content' ? width : 0));
    const widest = Math.max(...candidates);
    if (widest <= floor) break;
    widths[candidates.indexOf(widest)] = widest - 1;
  }
  return widths;
}

function share<T>(columns: readonly Column<T>[], wanted: number[], room: number): number[] {
  const isFlexible = columns.some(({ width }) => width === undefined);
  const needed = isFlexible ? MIN_FLEXIBLE : 0;
  const claimed = isFlexible ? Math.min(room * FLEXIBLE_SHARE, MAX_FLEXIBLE_CLAIM) : 0;
  const roomy = shrink(columns, wanted, room - claimed, COMFORTABLE);
  const widths = shrink(columns, roomy, room - needed, MIN_SHRUNK);
  const rest = room - sum(widths);
  if (columns.length === 1) return [room];
  if (rest < needed) return share(columns.slice(0, -1), wanted.slice(0, -1), room);
  return columns.map(({ width, maxWidth = rest }, index) =>
    width === undefined ? Math.min(rest, maxWidth) : (widths[index] ?? 0),
  );
}

export type SizedColumn<T> = Column<T> & { width: number };

/** The columns that fit in `room`. Those that do not are dropped from the right. */
export function sizeColumns<T>(
  columns: readonly Column<T>[],
  items: readonly T[],
  room: number,
): SizedColumn<T>[] {
  const wanted = measured.get(items) ?? measure(columns, items);
  measured.set(items, wanted);
  const widths = share(columns, wanted, room + GAP);
  return columns.slice(0, widths.length).map((column, index) => ({ ...column, width: widths[index] ?? 0 }));
}

const gap = span(' '.repeat(GAP));

/** One row. A cell may overflow into empty cells to its right, as a workspace's branch does. */
export function cellsOf<T>(item: T, columns: readonly SizedColumn<T>[]): Span[] {
  const cells: Span[] = [];
  let room = 0;
  for (const [index, { cell, width }] of [...columns.entries()].reverse()) {
    room += width;
    const spans = cell(item, Math.max(0, room - GAP));
    if (index > 0 && isEmpty(spans)) continue;
    cells.unshift(...fit(spans, Math.max(0, room - GAP)), ...(cells.length > 0 ? [gap] : []));
    room = 0;
  }
  return cells;
}
