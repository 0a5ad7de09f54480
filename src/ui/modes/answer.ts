import { plural } from '../../core/format/text.js';
import { inside } from '../components/area.js';
import { WARNING } from '../components/palette.js';
import { bold, span } from '../components/spans.js';
import { pressInAnswer, refreshDialog } from '../state/answer.js';
import type { Key } from '../state/key.js';
import type { TerminalSubject } from '../state/model.js';
import { dialogWindow, previewHeight, scrollDialog } from '../state/preview.js';
import type { ModeDefinition } from './definition.js';
import { answersLine } from './parts/question.js';

declare module '../state/model.js' {
  interface Modes {
    answer: {
      subject: TerminalSubject;
      /** The screen that the user sees. Until `isFresh`, it is a copy of the preview. */
      screen: string | null;
      isFresh: boolean;
      /** The terminal is being read, and keys are queued meanwhile. */
      isWaiting: boolean;
      queued: Key[];
      /** How many lines it is scrolled up. */
      back: number;
    };
  }
}

export const answer: ModeDefinition<'answer'> = {
  guard: 'question',
  press(state, mode, key) {
    const direction = { pageup: 1, pagedown: -1 }[key.name];
    return direction
      ? scrollDialog(state, mode, direction * Math.ceil(previewHeight(state) / 2))
      : pressInAnswer(state, mode, key);
  },
  refresh: refreshDialog,
  // The dialog is wrapped, never truncated, because the end of a command may matter.
  body(_, mode, area) {
    const { shown, above, back } = dialogWindow(mode, inside(area));
    const hidden = [
      above > 0 ? `↑ ${plural(above, 'more line')} (pageup) ` : '',
      back > 0 ? `↓ ${plural(back, 'more line')} (pagedown) ` : '',
    ];
    const title = [
      bold(` ${mode.subject.terminal.address} `),
      span(hidden.join(''), { color: WARNING, bold: true }),
    ];
    return [{ title, lines: shown }];
  },
  footer: (_, { subject }) => [
    answersLine(`Keys go to ${subject.terminal.address}`, 'esc leaves · ctrl+x sends Escape'),
  ],
};
