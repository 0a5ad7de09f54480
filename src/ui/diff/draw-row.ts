// The screen lines of one row of a diff.
import { type ChangedFile, fileLabel } from '../../core/format/patch.js';
import { graphemes } from '../components/graphemes.js';
import { ACCENT, ERROR, selectionBar, SUCCESS, WARNING } from '../components/palette.js';
import { bold, clip, dim, endOf, joined, type Span, span, widthOf, wrap } from '../components/spans.js';
import { changeColours, codeSpans } from './code.js';
import type { Comment } from './comments.js';
import type { CodeRow, DiffRow } from './rows.js';

/** A longer line or comment is cut, so that one row cannot fill the screen. */
const MAX_CODE_LINES = 8;
const MAX_COMMENT_LINES = 6;
const MIN_CODE_WIDTH = 4;
const signs = { added: '+', removed: '−' };
const statusMarks: Record<ChangedFile['status'], Span> = {
  added: span('A', { color: SUCCESS }),
  modified: span('M', { color: WARNING }),
  deleted: span('D', { color: ERROR }),
  renamed: span('R', { color: ACCENT }),
  type_changed: span('T', { color: WARNING }),
};

export interface RowLayout {
  width: number;
  digits: number;
}

export const statusMark = ({ status }: ChangedFile) => statusMarks[status];

export const countSpans = ({ added, removed }: { added: number; removed: number }): Span[] =>
  joined(
    [
      [span(added ? `+${added}` : '', { color: SUCCESS })],
      [span(removed ? `−${removed}` : '', { color: ERROR })],
    ],
    span(' '),
  );

export const sizeSpans = (file: ChangedFile) => (file.binary ? [dim('binary')] : countSpans(file));

/** Breaks at the edge and not between words, because spaces matter in code. */
function wrapCode(spans: readonly Span[], width: number): Span[][] {
  if (widthOf(spans) <= width) return [[...spans]];
  const lines: Span[][] = [[]];
  let room = width;
  for (const { text, style } of spans) {
    let piece: { text: string; style: Span['style'] } | undefined;
    for (const character of /^[ -~]*$/.test(text) ? text : graphemes(text)) {
      const needed = widthOf([{ text: character, style }]);
      if (needed > room) {
        if (lines.length === MAX_CODE_LINES)
          return lines.with(-1, clip([...(lines.at(-1) ?? []), dim('  ')], width));
        lines.push([]);
        [room, piece] = [width, undefined];
      }
      if (!piece) {
        piece = { text: '', style };
        lines.at(-1)?.push(piece);
      }
      piece.text += character;
      room -= needed;
    }
  }
  return lines;
}

function codeLines(row: CodeRow, { width, digits }: RowLayout, isSelected: boolean): Span[][] {
  const { change, line } = row;
  const style = change ? { color: changeColours[change] } : { dimColor: true };
  const number = `${String(line).padStart(digits)} ${change ? signs[change] : ' '}`;
  const gutter = span(number, isSelected ? selectionBar : style);
  const continued = span('↳'.padStart(digits + 2), style);
  return wrapCode(codeSpans(row), Math.max(MIN_CODE_WIDTH, width - digits - 3)).map((spans, index) => [
    index === 0 ? gutter : continued,
    span(' '),
    ...spans,
  ]);
}

function heading(file: ChangedFile, width: number): Span[] {
  const status = file.status === 'modified' ? [] : [dim(file.status.replace('_', ' '))];
  const right = joined([status, sizeSpans(file)], span(' '));
  const name = bold(endOf(fileLabel(file), width - widthOf(right) - 4));
  const rule = '━'.repeat(Math.max(0, width - widthOf([name, ...right]) - 2));
  return [name, span(` ${rule} `, { color: ACCENT }), ...right];
}

/** Stands for the unchanged lines that are left out. */
function hunkRule(text: string, { width, digits }: RowLayout): Span[] {
  const start = [dim('┄'.repeat(digits + 2)), span(text && ` ${text} `, { dimColor: true, italic: true })];
  return [...start, dim('┄'.repeat(Math.max(0, width - widthOf(start))))];
}

function ownLines(row: DiffRow, layout: RowLayout, isSelected: boolean): Span[][] {
  const { width, digits } = layout;
  switch (row.kind) {
    case 'code':
      return codeLines(row, layout, isSelected);
    case 'file':
      return [heading(row.file, width)];
    case 'hunk':
      return [hunkRule(row.text, layout)];
    case 'note':
      return wrap(row.text, width - digits - 3, 3, { italic: true }).map((line) => [
        span(' '.repeat(digits + 3)),
        ...line,
      ]);
  }
}

function commentLines({ text }: Comment, { width, digits }: RowLayout): Span[][] {
  const room = Math.max(MIN_CODE_WIDTH, width - digits - 3);
  const lines = text
    .trim()
    .split('\n', MAX_COMMENT_LINES + 1)
    .flatMap((paragraph) => wrap(paragraph, room, MAX_COMMENT_LINES + 1, { bold: true }));
  const shown =
    lines.length > MAX_COMMENT_LINES ? [...lines.slice(0, MAX_COMMENT_LINES - 1), [dim('…')]] : lines;
  return shown.map((line, index) => [
    span(`${(index === 0 ? 'you' : '').padStart(digits)} ┃ `, { color: WARNING, bold: true }),
    ...line,
  ]);
}

export const rowLines = (
  row: DiffRow,
  layout: RowLayout,
  comments: readonly Comment[] = [],
  isSelected = false,
): Span[][] => [
  ...ownLines(row, layout, isSelected),
  ...comments.flatMap((comment) => commentLines(comment, layout)),
];
