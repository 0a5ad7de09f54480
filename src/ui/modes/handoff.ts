import { type Editor, textOf } from '../state/editor.js';
import { targetOf } from '../state/listings.js';
import { browsing, step, type TerminalSubject } from '../state/model.js';
import type { ModeDefinition } from './definition.js';
import { promptLine } from './parts/prompt-line.js';
import { typeInto } from './parts/text-box.js';

declare module '../state/model.js' {
  interface Modes {
    handoff: { editor: Editor; subject: TerminalSubject };
  }
}

export const handoff: ModeDefinition<'handoff'> = {
  guard: 'text',
  press(state, mode, key) {
    if (key.name !== 'enter') return typeInto(state, mode, key);
    const input = { ...targetOf(mode.subject), to: textOf(mode.editor).trim() };
    return step(browsing(state), {
      kind: 'call',
      request: { name: 'lease.handoff', input, host: mode.subject.workspace.host },
      subject: mode.subject.terminal.address,
    });
  },
  footer: ({ size }, { subject, editor }) => [
    promptLine(`Hand ${subject.terminal.address} to:`, editor, "an agent's name", size.columns),
  ],
};
