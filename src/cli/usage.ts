// Errors for a command line that cannot be parsed.
import type { Command, CommanderError } from 'commander';
import { LeasemuxError } from '../core/errors.js';
import { didYouMean } from '../core/format/suggest.js';

const adviceFor: Record<string, string> = {
  'commander.unknownOption': 'Put -- before text that starts with a dash.',
  'commander.excessArguments': 'Quote text that has spaces.',
};

/** `commandAdvice` replaces the default hint for an unknown option or too many arguments. */
export function usageFailure({ code, message }: CommanderError, commandAdvice?: string): LeasemuxError {
  const cause =
    code === 'commander.help'
      ? 'A subcommand is missing.'
      : message.replace(/^error: /, '').replace('\n', ' ');
  const advice = adviceFor[code] && `${commandAdvice ?? adviceFor[code]} `;
  return new LeasemuxError('bad_input', cause, `${advice ?? ''}Use --help to see the usage.`);
}

export function unknownCommand(parent: Command, word: string): LeasemuxError {
  const names = parent
    .createHelp()
    .visibleCommands(parent)
    .map((command) => command.name());
  const group = parent.parent ? `${parent.name()} ` : '';
  const others = group
    ? ''
    : `To open a directory, use lmx ./${word}. To attach to a workspace, use lmx attach ${word}. `;
  return new LeasemuxError(
    'bad_input',
    `There is no command "${group}${word}".`,
    `${didYouMean(word, names) || others}Run: lmx ${group}--help`,
  );
}
