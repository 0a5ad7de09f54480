// A diff as a list of rows. Parsing is the only work that grows with the diff: a row is styled when it is shown.
import { type ChangedFile, splitPatch } from '../../core/format/patch.js';
import type { Result } from '../../core/operations/table.js';

export type Diff = Result<'diff'>;

export interface CodeRow {
  kind: 'code';
  file: ChangedFile;
  change: 'added' | 'removed' | null;
  text: string;
  /** In the old file for a removed line, and otherwise in the new one. */
  line: number;
  /** For a removed line, the line of the new file that took its place. */
  newLine: number;
  /** The neighbouring lines that are highlighted together with this one. */
  block: readonly CodeRow[];
}

export type DiffRow =
  | CodeRow
  | { kind: 'file'; file: ChangedFile }
  /** `text` is the enclosing function, if git found one. */
  | { kind: 'hunk'; file: ChangedFile; text: string }
  | { kind: 'note'; file?: ChangedFile; text: string };

export interface DiffRows {
  rows: readonly DiffRow[];
  /** The index of each file's heading. */
  files: readonly number[];
  /** The index of each hunk's first changed line. */
  hunks: readonly number[];
  /** The width of the largest line number. */
  digits: number;
}

/** A block ends at the first unchanged line after the usual size, so that a removal stays with its replacement. */
const BLOCK_LINES = { usual: 60, most: 300 };
const HUNK_HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@ ?(.*)/;
const changes = { '+': 'added', '-': 'removed', ' ': null } as const;
const modeNames: Record<string, string> = {
  100644: 'a file',
  100755: 'an executable file',
  120000: 'a symbolic link',
  160000: 'a submodule',
};

/** What the lines of a file do not show. */
function noteOn(file: ChangedFile, header: string, hasLines: boolean): string {
  if (file.omitted) return 'This file is too large to show here.';
  const mode = (name: string) => modeNames[new RegExp(`^${name} (\\d+)$`, 'm').exec(header)?.[1] ?? ''];
  const [before, after, created] = [mode('old mode'), mode('new mode'), mode('new file mode')];
  return [
    file.binary && 'A binary file.',
    before && after && `Changed from ${before} to ${after}.`,
    created && created !== modeNames[100644] && `It is ${created}.`,
    !hasLines &&
      !file.binary &&
      (file.oldPath !== null || before ? 'Its text is the same.' : 'An empty file.'),
  ]
    .filter(Boolean)
    .join(' ');
}

function hunkRows(file: ChangedFile, hunk: string): DiffRow[] {
  const [header = '', ...lines] = hunk.split('\n');
  const [, oldStart, newStart, text = ''] = HUNK_HEADER.exec(header) ?? [];
  let [oldLine, newLine] = [Number(oldStart), Number(newStart)];
  const rows: DiffRow[] = Math.max(oldLine, newLine) > 1 ? [{ kind: 'hunk', file, text }] : [];
  // A carriage return is shown only where it tells lines apart.
  const isCrlf = lines.every((line) => !/^[-+ ]/.test(line) || line.endsWith('\r'));
  let block: CodeRow[] = [];
  for (const line of lines) {
    if (line.startsWith('\\')) rows.push({ kind: 'note', file, text: 'No newline at the end of the file.' });
    // The second header of a file whose type has changed.
    if (line.startsWith('diff ')) break;
    const change = changes[line[0] as keyof typeof changes] as CodeRow['change'] | undefined;
    if (change === undefined) continue;
    if (block.length >= BLOCK_LINES[change ? 'most' : 'usual']) block = [];
    const text = line.slice(1, isCrlf ? -1 : undefined);
    const number = change === 'removed' ? oldLine : newLine;
    const row: CodeRow = { kind: 'code', file, change, text, line: number, newLine, block };
    block.push(row);
    rows.push(row);
    if (change !== 'added') oldLine++;
    if (change !== 'removed') newLine++;
  }
  return rows;
}

function parse(diff: Diff): DiffRows {
  const rows: DiffRow[] = [];
  const [files, hunks]: [number[], number[]] = [[], []];
  let lastLine = 0;
  const texts = splitPatch(diff.patch, diff.files);
  diff.files.forEach((file, index) => {
    const text = texts[index] ?? '';
    const [header = '', ...hunkTexts] = text.split(/\n(?=@@ -)/);
    // A file whose type has changed has a second header, after its old lines.
    const note = noteOn(file, file.status === 'type_changed' ? text : header, hunkTexts.length > 0);
    files.push(rows.push({ kind: 'file', file }) - 1);
    if (note) rows.push({ kind: 'note', file, text: note });
    for (const hunk of hunkTexts.map((text) => hunkRows(file, text))) {
      hunks.push(rows.length + hunk.findIndex((row) => row.kind === 'code' && row.change));
      for (const row of hunk) {
        rows.push(row);
        if (row.kind === 'code') lastLine = Math.max(lastLine, row.line);
      }
    }
  });
  return { rows, files, hunks, digits: Math.max(3, String(lastLine).length) };
}

const parsed = new WeakMap<Diff, DiffRows>();

export function rowsOfDiff(diff: Diff): DiffRows {
  const rows = parsed.get(diff) ?? parse(diff);
  parsed.set(diff, rows);
  return rows;
}

/** The position in `starts`, which is sorted, of the last one at or before `index`. -1 if there is none. */
export function sectionAt(starts: readonly number[], index: number): number {
  let [low, high] = [0, starts.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((starts[middle] ?? 0) <= index) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
