import { type Editor, editorWith, textOf } from '../state/editor.js';
import { onHost } from '../state/hosts.js';
import { targetOf } from '../state/listings.js';
import { callAndWait } from '../state/calls.js';
import { type Request, step, type Subject, withNotice } from '../state/model.js';
import type { ModeDefinition } from './definition.js';
import { promptLine } from './parts/prompt-line.js';
import { typeInto } from './parts/text-box.js';

declare module '../state/model.js' {
  interface Modes {
    rename: { editor: Editor; subject: Subject };
  }
}

const labelOf = ({ workspace, terminal }: Subject) =>
  terminal?.address ?? onHost(workspace.host, workspace.name);

export const rename: ModeDefinition<'rename'> = {
  guard: 'text',
  press(state, mode, key) {
    const { subject } = mode;
    const name = textOf(mode.editor).trim();
    if (key.name === 'tab' && name === '') {
      const editor = editorWith((subject.terminal ?? subject.workspace).name);
      return step({ ...state, mode: { ...mode, editor } });
    }
    if (key.name !== 'enter') return typeInto(state, mode, key);
    if (name === '') return step(withNotice(state, 'Type a new name, or press Esc.', 'error'));
    const input = { ...targetOf(subject), name };
    const request: Request = { name: 'rename', input, host: subject.workspace.host };
    const submitted = { mode, requests: [request] };
    return callAndWait({ ...state, submitted }, `Renaming ${labelOf(subject)}`, {
      request,
      subject: labelOf(subject),
    });
  },
  footer: ({ size }, { subject, editor }) => [
    promptLine(`Rename ${labelOf(subject)} to:`, editor, 'a new name · tab edits the old one', size.columns),
  ],
};
