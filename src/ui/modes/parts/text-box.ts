// Text boxes. The mode of one with several lines sets `multiline`, and handles Enter and Esc itself.
import { graphemes } from '../../components/graphemes.js';
import { ACCENT } from '../../components/palette.js';
import { clip, dim, fit, type Span, span, widthOf } from '../../components/spans.js';
import { type Editor, edit, editorWith, firstCharacter, isEditingKey, textOf } from '../../state/editor.js';
import type { Key } from '../../state/key.js';
import { type Effect, type Mode, type State, type Step, step, withNotice } from '../../state/model.js';

const MAX_LINES = 10;
export const EDITOR_KEY = 'ctrl+g';
export const TEXT_BOX_KEYS = `ctrl+j new line · ${EDITOR_KEY} editor`;

export function typeInto(state: State, mode: Extract<Mode, { editor: unknown }>, key: Key): Step {
  if (!isEditingKey(key)) return step(withNotice(state, `${key.name} does nothing here.`));
  return step({ ...state, mode: { ...mode, editor: edit(mode.editor, key) } });
}

/** Opens the text in the user's editor. `save` is given the mode that is open by then, and returns the next. */
export const editExternally = (editor: Editor, save: (mode: Mode, edited: Editor) => Mode): Effect => ({
  kind: 'edit-text',
  text: textOf(editor),
  done: (text) => (state) => step({ ...state, mode: save(state.mode, editorWith(text)) }),
});

export function pressInTextBox(state: State, mode: Extract<Mode, { editor: unknown }>, key: Key): Step {
  if (key.name !== EDITOR_KEY) return typeInto(state, mode, key);
  // The mode may change while the editor is open, as when a diff finishes loading behind a comment.
  const save = (now: Mode, editor: Editor) =>
    ({ ...mode, ...(now.kind === mode.kind && now), editor }) as Mode;
  return step(state, editExternally(mode.editor, save));
}

/** The most lines of text that a box may take from the list. */
export const roomForText = ({ size }: State) => Math.max(1, Math.min(MAX_LINES, Math.floor(size.rows / 3)));

/** Wraps between words where possible. Every character keeps a cell, so that the cursor can rest on it. */
function wrapCells(cells: readonly Span[], width: number): Span[][] {
  const rows: Span[][] = [];
  let row: Span[] = [];
  let room = width;
  for (const cell of cells) {
    if (widthOf([cell]) > room && row.length > 0) {
      const carried = row.splice(row.findLastIndex(({ text }) => text === ' ') + 1 || row.length);
      rows.push(row);
      [row, room] = [carried, width - widthOf(carried)];
    }
    row.push(cell);
    room -= widthOf([cell]);
  }
  return [...rows, row];
}

/** The rows around the cursor, and whether there is text above or below them. */
export function textRows({ before, after }: Editor, width: number, height: number, hasCursor = true) {
  const underCursor = after.startsWith('\n') ? '' : firstCharacter(after);
  const cursor = span(underCursor || ' ', { inverse: hasCursor });
  // Only the text near the cursor is laid out, because a paste can be long.
  const reach = 2 * width * height;
  const lines: Span[][] = [[]];
  const add = (text: string) =>
    graphemes(text).forEach((one) => (one === '\n' ? lines.push([]) : lines.at(-1)?.push(span(one))));
  add(before.slice(-reach));
  lines.at(-1)?.push(cursor);
  add(after.slice(underCursor.length, reach));

  const rows = lines.flatMap((cells) => wrapCells(cells, width));
  const cursorRow = rows.findIndex((row) => row.includes(cursor));
  const first = Math.max(0, Math.min(cursorRow - Math.floor(height / 2), rows.length - height));
  return { rows: rows.slice(first, first + height), above: first > 0, below: first + height < rows.length };
}

/** A label with the text beside it, then the box's keys. */
export function textBoxLines(state: State, label: string, editor: Editor, hint: string | Span[]): Span[][] {
  const { columns } = state.size;
  const prompt = clip([span(` ${label}`, { color: ACCENT, bold: true })], Math.floor(columns / 2));
  const indent = widthOf(prompt) + 1;
  const { rows, above, below } = textRows(editor, columns - indent - 1, roomForText(state));
  const hidden = [above && '↑', below && '↓'].filter(Boolean).join('');
  return [
    ...rows.map((row, index) => [...fit(index === 0 ? prompt : [], indent), ...row]),
    [
      span(hidden ? ` ${hidden} more ` : ' ', { color: ACCENT }),
      ...(typeof hint === 'string' ? [dim(hint)] : hint),
    ],
  ];
}
