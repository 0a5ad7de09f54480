import { printable } from '../core/format/text.js';
import { terminalWidth } from './output.js';

// string-width takes longer to load than a listing does, and most listings are ASCII.
async function measurerFor(cells: string[]): Promise<(text: string) => number> {
  if (cells.every((cell) => /^[ -~·→]*$/.test(cell))) return (text) => text.length;
  return (await import('string-width')).default;
}

const GAP = '  ';
const MIN_COLUMN_WIDTH = 6;

/** Shrinks the widest column until the table fits. At the minimum width, drops columns from the right. */
function fitColumns(natural: readonly number[], limit: number): number[] {
  const widths = natural.map((width) => Math.min(width, limit));
  while (widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length) > limit) {
    const widest = Math.max(...widths);
    if (widest > MIN_COLUMN_WIDTH) widths[widths.lastIndexOf(widest)] = widest - 1;
    else widths.pop();
  }
  return widths;
}

/** Formats aligned columns. They are truncated to fit a terminal, but never in a pipe. */
export async function formatTable(header: string[] | null, body: string[][]): Promise<string> {
  const rows = [...(header ? [header] : []), ...body].map((row) => row.map(printable));
  const widthOf = await measurerFor(rows.flat());
  const natural = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, widthOf(row[column] ?? '')), 0),
  );
  const widths = fitColumns(natural, terminalWidth());

  const fit = (cell: string, width: number): string => {
    const room = width - widthOf(cell);
    if (room >= 0) return cell + ' '.repeat(room);
    const characters = Array.from(cell).slice(0, width);
    while (characters.length > 0 && widthOf(characters.join('')) >= width) characters.pop();
    return `${characters.join('')}…${' '.repeat(width - 1 - widthOf(characters.join('')))}`;
  };
  return rows
    .map((row) =>
      widths
        .map((width, column) => fit(row[column] ?? '', width))
        .join(GAP)
        .trimEnd(),
    )
    .join('\n');
}
