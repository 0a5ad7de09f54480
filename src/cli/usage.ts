// What to say about a command line that cannot be understood.
import type { Command, CommanderError } from 'commander';
import { LeasemuxError } from '../core/errors.js';
import { didYouMean } from '../core/format/suggest.js';

const adviceFor: Record<string, string> = {
  'commander.unknownOption': 'Put -- before text that starts with a dash.',
  'commander.excessArguments': 'Quote text that has spaces.',
};

/** `ownAdvice` is the command's, for words that it cannot place. */
export function usageFailure({ code, message }: CommanderError, ownAdvice?: string): LeasemuxError {
  const cause =
    code === 'commander.help'
      ? 'A subcommand is missing.'
      : message.replace(/^error: /, '').replace('\n', ' ');
  const advice = adviceFor[code] && `${ownAdvice ?? adviceFor[code]} `;
  return new LeasemuxError('bad_input', cause, `${advice ?? ''}Add --help to see how the command is used.`);
}

export function unknownCommand(parent: Command, word: string): LeasemuxError {
  const names = parent
    .createHelp()
    .visibleCommands(parent)
    .map((command) => command.name());
  const group = parent.parent ? `${parent.name()} ` : '';
  const others = group ? '' : `For a directory write ./${word}, and for a workspace lmx attach ${word}. `;
  return new LeasemuxError(
    'bad_input',
    `There is no command "${group}${word}".`,
    `${didYouMean(word, names) || others}See: lmx ${group}--help`,
  );
}
