import { graphemes } from '../components/graphemes.js';
import type { Key } from './key.js';

/** A line being edited, split at the cursor. */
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
const all = (text: string) => text;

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

const edits: [keys: string[], edit: Edit][] = [
  [['left', 'ctrl+b'], moveBack(lastCharacter)],
  [['right', 'ctrl+f'], moveAhead(firstCharacter)],
  [['alt+b', 'ctrl+left', 'alt+left'], moveBack(lastWord)],
  [['alt+f', 'ctrl+right', 'alt+right'], moveAhead(firstWord)],
  [['home', 'ctrl+a'], moveBack(all)],
  [['end', 'ctrl+e'], moveAhead(all)],
  [['backspace'], deleteBack(lastCharacter)],
  [['delete', 'ctrl+d'], deleteAhead(firstCharacter)],
  [['ctrl+w', 'alt+backspace'], deleteBack(lastWord)],
  [['ctrl+u'], deleteBack(all)],
  [['ctrl+k'], deleteAhead(all)],
];

/** Whether the key types or edits anything. */
export const isEditingKey = ({ name, text }: Key) =>
  text !== '' || edits.some(([keys]) => keys.includes(name));

export function edit(editor: Editor, { name, text }: Key): Editor {
  if (text) return { ...editor, before: editor.before + text };
  return edits.find(([keys]) => keys.includes(name))?.[1](editor) ?? editor;
}
