import { graphemes } from '../components/graphemes.js';
import type { Key } from './key.js';

/** Text being edited, split at the cursor. */
export interface Editor {
  before: string;
  after: string;
}

export const editorWith = (text: string): Editor => ({ before: text, after: '' });
export const textOf = ({ before, after }: Editor) => before + after;

// Only the text near the cursor is searched, because a paste can be long.
const lastCharacter = (text: string) => graphemes(text.slice(-64)).at(-1) ?? '';
export const firstCharacter = (text: string) => graphemes(text.slice(0, 64))[0] ?? '';
const lastWord = (text: string) => /[^\s/]*[\s/]*$/.exec(text.slice(-256))?.[0] ?? '';
const firstWord = (text: string) => /^[\s/]*[^\s/]*/.exec(text)?.[0] ?? '';
const lastLine = (text: string) => text.slice(text.lastIndexOf('\n') + 1);
const firstLine = (text: string) => text.split('\n', 1)[0] ?? '';

type Edit = (editor: Editor) => Editor;
/** Returns the part of the text, next to the cursor, that an edit applies to. */
type Extent = (text: string) => string;

const deleteBack =
  (extent: Extent): Edit =>
  ({ before, after }) => ({ before: before.slice(0, before.length - extent(before).length), after });
const deleteAhead =
  (extent: Extent): Edit =>
  ({ before, after }) => ({ before, after: after.slice(extent(after).length) });
const moveBack =
  (extent: Extent): Edit =>
  (editor) => ({ ...deleteBack(extent)(editor), after: extent(editor.before) + editor.after });
const moveAhead =
  (extent: Extent): Edit =>
  (editor) => ({ ...deleteAhead(extent)(editor), before: editor.before + extent(editor.after) });

/** From the start of a line, moves to the column that the cursor has in `from`. */
const toColumnOf = (from: Editor) =>
  moveAhead((text) =>
    graphemes(firstLine(text))
      .slice(0, graphemes(lastLine(from.before)).length)
      .join(''),
  );

function lineUp(editor: Editor): Editor {
  if (!editor.before.includes('\n')) return editor;
  const endOfLineAbove = moveBack((text) => `\n${lastLine(text)}`)(editor);
  return toColumnOf(editor)(moveBack(lastLine)(endOfLineAbove));
}

function lineDown(editor: Editor): Editor {
  if (!editor.after.includes('\n')) return editor;
  return toColumnOf(editor)(moveAhead((text) => `${firstLine(text)}\n`)(editor));
}

/** Whether Up or Down would move the cursor to another line. */
export const hasLineTowards = ({ before, after }: Editor, { name }: Key) =>
  (name === 'up' && before.includes('\n')) || (name === 'down' && after.includes('\n'));

const edits: [keys: string[], edit: Edit][] = [
  [['left', 'ctrl+b'], moveBack(lastCharacter)],
  [['right', 'ctrl+f'], moveAhead(firstCharacter)],
  [['alt+b', 'ctrl+left', 'alt+left'], moveBack(lastWord)],
  [['alt+f', 'ctrl+right', 'alt+right'], moveAhead(firstWord)],
  [['home', 'ctrl+a'], moveBack(lastLine)],
  [['end', 'ctrl+e'], moveAhead(firstLine)],
  [['backspace'], deleteBack(lastCharacter)],
  [['delete', 'ctrl+d'], deleteAhead(firstCharacter)],
  [['ctrl+w', 'alt+backspace'], deleteBack(lastWord)],
  [['ctrl+u'], deleteBack(lastLine)],
  [['ctrl+k'], deleteAhead(firstLine)],
  [['up'], lineUp],
  [['down'], lineDown],
  [['alt+enter'], ({ before, after }) => ({ before: `${before}\n`, after })],
];

/** Whether the key types or edits anything. */
export const isEditingKey = ({ name, text }: Key) =>
  text !== '' || edits.some(([keys]) => keys.includes(name));

export function edit(editor: Editor, { name, text }: Key): Editor {
  if (text) return { ...editor, before: editor.before + text };
  return edits.find(([keys]) => keys.includes(name))?.[1](editor) ?? editor;
}
