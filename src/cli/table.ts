import { printable } from '../core/text.js';
import { terminalWidth } from './output.js';

// string-width takes longer to load than a listing does, and most listings are ASCII.
async function measurerFor(cells: string[]): Promise<(text: string) => number> {
  if (cells.every((cell) => /^[ -~·→]*$/.test(cell))) return (text) => text.length;
  return (await import('string-width')).default;
}

/** Aligned columns. On a terminal the last one is cut to fit; in a pipe nothing is. */
export async function formatTable(header: string[] | null, body: string[][]): Promise<string> {
  const rows = [...(header ? [header] : []), ...body].map((row) => row.map(printable));
  const widthOf = await measurerFor(rows.flat());
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, widthOf(row[column] ?? '')), 0),
  );
  const limit = terminalWidth();

  const fit = (line: string) => {
    if (widthOf(line) <= limit) return line;
    const characters = Array.from(line).slice(0, limit);
    while (widthOf(characters.join('')) >= limit) characters.pop();
    return `${characters.join('')}…`;
  };
  const pad = (cell: string, column: number) => cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell));
  return rows.map((row) => fit(row.map(pad).join('  ').trimEnd())).join('\n');
}
