import { printable, printableLines, shellWord } from '../core/format/text.js';
import type { Result } from '../core/operations/table.js';
import type { CommandSpec } from './command-spec.js';
import { withTextFromStdin } from './input.js';
import { warn } from './output.js';
import { formatTable } from './table.js';

const PREVIEW_CHARACTERS = 60;

function preview(text: string): string {
  const characters = Array.from(text.slice(0, 4096).trim().replace(/\s+/g, ' '));
  return (
    characters.slice(0, PREVIEW_CHARACTERS).join('') + (characters.length > PREVIEW_CHARACTERS ? '…' : '')
  );
}

/** A failed prompt is printed whole, so that it can be copied and sent again. */
async function queueListing({ prompts }: Result<'queue.ls'>): Promise<string> {
  if (prompts.length === 0) return 'No prompts are queued.';
  const table = await formatTable(
    ['ID', 'TERMINAL', 'FROM', 'STATE', 'TEXT'],
    prompts.map(({ id, terminal, actor, state, text }) => [id, terminal, actor, state, preview(text)]),
  );
  const failures = prompts
    .filter(({ state }) => state === 'failed')
    .map(({ id, reason, text }) =>
      printableLines(`${id}: ${reason} To remove it, run: lmx queue rm ${id}\n${text.trimEnd()}`),
    );
  return [table, ...failures].join('\n\n');
}

export const sendOutcomeText = ({ outcome, id, reason }: Result<'send'>) =>
  id === undefined ? outcome : `${outcome} as ${id}, because ${reason}`;

export const promptCommands: { [Name in 'prompt' | 'queue.ls' | 'queue.rm']: CommandSpec<Name> } = {
  prompt: {
    flags: { '--stdin': 'read the prompt from stdin' },
    advice: 'Put the whole prompt in quotes.',
    async run({ input, flags, call, print }) {
      const result = await call(flags.stdin ? await withTextFromStdin(input) : input);
      await print(result);
      return result.status === 'done' ? 0 : 1;
    },
    text({ status, answer, note, cursor }, input) {
      const target = shellWord(input.target);
      if (note) warn(printable(`lmx: ${note}${status === 'blocked' ? ` Run: lmx read ${target}` : ''}`));
      if (cursor) warn(`lmx: The answer was truncated. Run: lmx answer ${target} --cursor ${cursor}`);
      return printableLines((answer ?? '').replaceAll('\r\n', '\n'));
    },
  },
  'queue.ls': { text: queueListing },
  'queue.rm': { text: ({ outcome, id }) => printable(`${id}: ${outcome}`) },
};
