import { printable, printableLines, shellWord } from '../core/format/text.js';
import type { CommandSpec } from './command-spec.js';
import { warn } from './output.js';

const speakers = { user: 'Prompt', assistant: 'Agent' };

export const answerCommand: CommandSpec<'answer'> = {
  text({ answer, messages = [], note, cursor }, { target }) {
    if (note) warn(`lmx: ${printable(note)}`);
    if (messages.length > 0)
      return printableLines(
        messages.map(({ role, text }) => `${speakers[role]}:\n${text.trimEnd()}`).join('\n\n'),
      );
    if (cursor)
      warn(`lmx: The answer was truncated. Run: lmx answer ${shellWord(target)} --cursor ${cursor}`);
    return printableLines((answer ?? '').replaceAll('\r\n', '\n'));
  },
};
