// The text box for a comment on a line of the diff viewer.
import { basename } from 'node:path';
import { viewerPanels } from '../diff/panels.js';
import { removeComment, saveComment } from '../diff/requests.js';
import { viewing } from '../diff/viewer.js';
import { textOf } from '../state/editor.js';
import { step, withNotice } from '../state/model.js';
import type { ModeDefinition } from './definition.js';
import { pressInTextBox, TEXT_BOX_KEYS, textBoxLines } from './parts/text-box.js';

export const comment: ModeDefinition<'comment'> = {
  guard: 'text',
  multiline: true,
  captures: ['esc'],
  press(state, mode, key) {
    if (key.name !== 'enter' && key.name !== 'esc') return pressInTextBox(state, mode, key);
    const { viewer, editor, place, id } = mode;
    const text = textOf(editor);
    const isEmpty = text.trim() === '';
    if (key.name === 'enter' && !isEmpty) return saveComment(state, viewer, place, text, id);
    if (key.name === 'enter' && id !== undefined)
      return removeComment(state, viewer, id, 'Removed the comment.');
    if (isEmpty || viewer.comments.some((saved) => saved.id === id && saved.text === text))
      return step(viewing(state, viewer));
    const drafted = viewing(state, { ...viewer, draft: { place, text } });
    return step(withNotice(drafted, 'Not saved. Press c on this line to go on writing.'));
  },
  body: (_, { viewer }, area) => viewerPanels(viewer, area),
  footer: (state, { editor, place: { path, line } }) =>
    textBoxLines(state, `Comment on ${basename(path)}:${line}`, editor, `enter saves · ${TEXT_BOX_KEYS}`),
};
