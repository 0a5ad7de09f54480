import { plural } from '../../core/format/text.js';
import { WARNING } from '../components/palette.js';
import { type Editor, editorWith } from '../state/editor.js';
import { wrappedMessage } from '../state/message-lines.js';
import type { TerminalSubject } from '../state/model.js';
import { isSecret, pressInSend, sendObstacle } from '../state/sending.js';
import type { ModeDefinition } from './definition.js';
import { promptLine } from './parts/prompt-line.js';

declare module '../state/model.js' {
  interface Modes {
    send: { editor: Editor; subjects: TerminalSubject[]; recalled: number; draft: string };
  }
}

export const send: ModeDefinition<'send'> = {
  guard: 'text',
  captures: ['esc'],
  press: pressInSend,
  footer(state, mode) {
    const { subjects, editor } = mode;
    const { columns } = state.size;
    const to = subjects.length === 1 ? subjects[0]?.terminal.address : plural(subjects.length, 'terminal');
    const obstacle = !state.notice && sendObstacle(state, mode);
    return [
      ...(obstacle ? wrappedMessage(state, obstacle, WARNING) : []),
      isSecret(state, mode)
        ? promptLine(`Password for ${to}:`, editorWith(''), 'not shown · enter sends, esc cancels', columns)
        : promptLine(
            subjects.length > 0 ? `Send to ${to}:` : 'Send:',
            editor,
            'enter sends, esc cancels',
            columns,
          ),
    ];
  },
};
