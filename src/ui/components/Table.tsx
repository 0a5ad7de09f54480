import { useMemo } from 'react';
import { type Area, firstShown, inside } from './area.js';
import { centred } from './centred.js';
import { cellsOf, type Column, sizeColumns } from './columns.js';
import { selectionBar } from './palette.js';
import { Panel } from './Panel.js';
import { bold, clip, dim, fit, type Span, span, textOfLine, widthOf, wrap } from './spans.js';

export type { Column };

interface TableProps<T> extends Area {
  columns: readonly Column<T>[];
  items: readonly T[];
  cursor: number;
  top?: number;
  /** Shown in the middle when there are no items. */
  empty: string | Span[][];
}

const gutter = span('  ');

/** The heading, and a function that builds each row once. */
function layOut<T>(columns: readonly Column<T>[], items: readonly T[], width: number) {
  const visible = sizeColumns(columns, items, width - widthOf([gutter]));
  const headings = visible.flatMap((column) => {
    const heading = [bold(` ${column.title} `)];
    return [...heading, dim('─'.repeat(Math.max(0, column.width - widthOf(heading))))];
  });
  const built = new Map<T, Span[]>();
  function lineOf(item: T): Span[] {
    const line = built.get(item) ?? [gutter, ...cellsOf(item, visible)];
    built.set(item, line);
    return line;
  }
  return { title: clip([dim('─'), ...headings], width, ''), lineOf };
}

/** A list with a cursor. Only the rows on screen are built. */
export function Table<T>({ columns, items, cursor, top, empty, ...area }: TableProps<T>) {
  const room = inside(area);
  const { title, lineOf } = useMemo(() => layOut(columns, items, room.width), [columns, items, room.width]);
  if (items.length === 0 && empty !== '') {
    const lines = typeof empty === 'string' ? wrap(empty, room.width, room.height) : empty;
    return <Panel {...area} title={[]} lines={centred(lines, room)} />;
  }

  const first = firstShown(items.length, cursor, room.height, top);
  const lines = items.slice(first, first + room.height).map((item, offset) => {
    if (first + offset !== cursor) return lineOf(item);
    const [, ...cells] = lineOf(item);
    return [{ text: textOfLine(fit([span('❯ '), ...cells], room.width)), style: selectionBar }];
  });
  return (
    <Panel
      {...area}
      title={title}
      scrolled={first}
      note={items.length > room.height ? ` ${Math.min(cursor + 1, items.length)} of ${items.length} ` : ''}
      lines={lines}
    />
  );
}
