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

/** A list with a cursor. Only the rows on screen are built. */
export function Table<T>({ columns, items, cursor, top, empty, ...area }: TableProps<T>) {
  const room = inside(area);
  if (items.length === 0 && empty !== '') {
    const lines = typeof empty === 'string' ? wrap(empty, room.width, room.height) : empty;
    return <Panel {...area} title={[]} lines={centred(lines, room)} />;
  }

  const visible = sizeColumns(columns, items, room.width - widthOf([gutter]));
  const title = visible.flatMap(({ title: label, width }) => {
    const heading = [bold(` ${label} `)];
    return [...heading, dim('─'.repeat(Math.max(0, width - widthOf(heading))))];
  });
  const first = firstShown(items.length, cursor, room.height, top);
  const lines = items.slice(first, first + room.height).map((item, offset) => {
    const cells = cellsOf(item, visible);
    if (first + offset !== cursor) return [gutter, ...cells];
    return [{ text: textOfLine(fit([span('❯ '), ...cells], room.width)), style: selectionBar }];
  });
  return (
    <Panel
      {...area}
      title={clip([dim('─'), ...title], room.width, '')}
      scrolled={first}
      note={items.length > room.height ? ` ${Math.min(cursor + 1, items.length)} of ${items.length} ` : ''}
      lines={lines}
    />
  );
}
