import { plural } from '../../core/format/text.js';
import { WARNING } from '../components/palette.js';
import { dim, type Span, span } from '../components/spans.js';
import { type Editor, editorWith } from '../state/editor.js';
import { wrappedMessage } from '../state/message-lines.js';
import type { ModeOf, State, TerminalSubject } from '../state/model.js';
import { canQueue, isSecret, pressInSend, sendObstacle } from '../state/sending.js';
import type { ModeDefinition } from './definition.js';
import { promptLine } from './parts/prompt-line.js';
import { TEXT_BOX_KEYS, textBoxLines } from './parts/text-box.js';

declare module '../state/model.js' {
  interface Modes {
    send: {
      editor: Editor;
      subjects: TerminalSubject[];
      /** The position in the history, where 0 is `draft`. */
      recalled: number;
      draft: string;
      /** The user has chosen to queue the text until the agent is free. */
      queues: boolean;
    };
  }
}

function keyHints(state: State, mode: ModeOf<'send'>): Span[] {
  if (!canQueue(state, mode)) return [dim(`enter sends · ${TEXT_BOX_KEYS} · esc cancels`)];
  const option = (label: string, isChosen: boolean) =>
    isChosen ? span(`[${label}]`, { bold: true, inverse: true }) : span(` ${label} `);
  return [
    option('send now', !mode.queues),
    option('queue', mode.queues),
    dim(` tab switches · ${TEXT_BOX_KEYS}`),
  ];
}

function boxLines(state: State, mode: ModeOf<'send'>): Span[][] {
  const { subjects, editor } = mode;
  const to = subjects.length === 1 ? subjects[0]?.terminal.address : plural(subjects.length, 'terminal');
  if (!isSecret(state, mode))
    return textBoxLines(
      state,
      subjects.length > 0 ? `Send to ${to}:` : 'Send:',
      editor,
      keyHints(state, mode),
    );
  const hint = 'not shown · enter sends, esc cancels';
  return [promptLine(`Password for ${to}:`, editorWith(''), hint, state.size.columns)];
}

export const send: ModeDefinition<'send'> = {
  guard: 'text',
  multiline: true,
  captures: ['esc'],
  press: pressInSend,
  footer(state, mode) {
    const obstacle = !state.notice && sendObstacle(state, mode);
    return [...(obstacle ? wrappedMessage(state, obstacle, WARNING) : []), ...boxLines(state, mode)];
  },
};
