// Puts comments on the rows of a diff.
import type { Result } from '../../core/operations/table.js';
import { type CodeRow, type Diff, type DiffRow, type DiffRows, rowsOfDiff } from './rows.js';

export type Comment = Result<'review.ls'>['comments'][number];

export type Place = Pick<Comment, 'path' | 'line' | 'removed' | 'code'>;

export interface Commented extends DiffRows {
  /** By the index of their row. */
  comments: ReadonlyMap<number, readonly Comment[]>;
}

/** A comment keeps no more of its line than this, because generated lines can be very long. */
const CODE_LENGTH = 1000;

const codeOf = (text: string) => text.slice(0, CODE_LENGTH).trimEnd();

export const placeOf = ({ file, line, change, text }: CodeRow): Place => ({
  path: file.path,
  line,
  removed: change === 'removed',
  code: codeOf(text),
});

/** The rows of one file, with the index of the first. */
export function rowsOfFile({ rows, files }: DiffRows, path: string): { start: number; own: DiffRow[] } {
  const position = files.findIndex((index) => rows[index]?.file?.path === path);
  const start = files[position] ?? rows.length;
  return { start, own: rows.slice(start, files[position + 1]) };
}

/** The nearest row that has the same code, because edits above a line change its number. */
export function findPlace(parsed: DiffRows, { path, line, removed, code }: Place): number | undefined {
  const { start, own } = rowsOfFile(parsed, path);
  const wanted = codeOf(code);
  let [found, distance]: [number | undefined, number] = [undefined, Infinity];
  own.forEach((row, offset) => {
    if (row.kind !== 'code' || (row.change === 'removed') !== removed) return;
    if (Math.abs(row.line - line) < distance && codeOf(row.text) === wanted)
      [found, distance] = [start + offset, Math.abs(row.line - line)];
  });
  return found;
}

function attach(parsed: DiffRows, all: readonly Comment[]): Commented {
  const comments = new Map<number, Comment[]>();
  const unplaced: DiffRow[] = [];
  for (const comment of all) {
    const text = `${comment.path}:${comment.line} has changed since this comment, or is not in this diff.`;
    const index =
      findPlace(parsed, comment) ?? parsed.rows.length + unplaced.push({ kind: 'note', text }) - 1;
    comments.set(index, [...(comments.get(index) ?? []), comment]);
  }
  return { ...parsed, rows: unplaced.length > 0 ? parsed.rows.concat(unplaced) : parsed.rows, comments };
}

const attached = new WeakMap<Diff, { comments: readonly Comment[]; result: Commented }>();

/** A comment whose line is gone gets a row at the end, because it would still be sent. */
export function withComments(diff: Diff, comments: readonly Comment[]): Commented {
  const cached = attached.get(diff);
  const result = cached?.comments === comments ? cached.result : attach(rowsOfDiff(diff), comments);
  attached.set(diff, { comments, result });
  return result;
}
