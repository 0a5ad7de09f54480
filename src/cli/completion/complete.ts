// The completion scripts call `lmx complete` on every Tab, so they never go out of date.
import type { Command } from 'commander';
import { printable } from '../../core/format/text.js';
import { createAuthority } from '../../core/operations/authority.js';
import bash from './lmx.bash?raw';
import fish from './lmx.fish?raw';
import zsh from './lmx.zsh?raw';
import { type Position, positionAfter } from './position.js';
import { type Candidate, type Values, valueSources } from './values.js';

export const scripts = { bash, zsh, fish };

async function valuesFor(placeholder: string, { values }: Position, word: string): Promise<Values> {
  // Completion should not wait for the network, so a host is contacted only if --host already names it.
  const host = placeholder === 'host' ? undefined : values.get('--host');
  const authority = createAuthority({ socket: values.get('--socket'), host });
  try {
    return (await valueSources[placeholder]?.(authority, word)) ?? [];
  } finally {
    await authority.close();
  }
}

async function candidatesAt(at: Position, word: string): Promise<Values> {
  const { command, options, pending, given } = at;
  if (!pending && options.length > 0 && word.startsWith('-'))
    return [...options.map(({ long = '', description }): Candidate => [long, description]), ['--help']];
  if (!pending && given === 0 && command.commands.length > 0) {
    if (!command.parent && /^[.~]|\//.test(word)) return 'directories';
    return command
      .createHelp()
      .visibleCommands(command)
      .map((one) => [one.name(), one.description()]);
  }
  const { registeredArguments: all } = command;
  const argument = all[given] ?? all.find(({ variadic }) => variadic);
  const choices = (pending ?? argument)?.argChoices;
  if (choices) return choices.map((choice) => [choice]);
  return valuesFor((pending ? /<(\w+)>/.exec(pending.flags)?.[1] : argument?.name()) ?? '', at, word);
}

/** Returns one line per completion of the last word: the candidate, a tab and a description. */
export async function complete(program: Command, words: readonly string[]): Promise<string> {
  const word = words.at(-1) ?? '';
  const candidates = await candidatesAt(positionAfter(program, words.slice(0, -1)), word);
  if (typeof candidates === 'string') return `/${candidates}`;
  return candidates
    .flatMap((one) => {
      if (typeof one === 'string') return `/${one}`;
      const [candidate, about = ''] = one;
      const isOffered = candidate.startsWith(word) && printable(candidate) === candidate;
      return isOffered ? `${candidate}\t${printable(about)}` : [];
    })
    .join('\n');
}
