import type { Command, Option } from 'commander';

/** The parser state after the words typed so far. */
export interface Position {
  command: Command;
  /** The command's options, then the global options. Empty after `--`. */
  options: Option[];
  /** The flag that still needs its value. */
  pending?: Option;
  /** The number of positional arguments so far. */
  given: number;
  values: Map<string | undefined, string>;
}

const optionsOf = (command: Command | null): Option[] =>
  command ? [...command.options, ...optionsOf(command.parent)] : [];

export function positionAfter(program: Command, words: readonly string[]): Position {
  const at: Position = { command: program, options: optionsOf(program), given: 0, values: new Map() };
  for (const word of words) {
    const { pending, options, command, given } = at;
    const subcommand = given === 0 && command.commands.find((one) => one.name() === word);
    at.pending = undefined;
    if (pending) at.values.set(pending.long, word);
    else if (word === '--') at.options = [];
    else if (options.length > 0 && word.startsWith('-'))
      at.pending = options.find(({ long, short, required }) => required && [long, short].includes(word));
    else if (subcommand) Object.assign(at, { command: subcommand, options: optionsOf(subcommand) });
    else if (word !== 'help' || command !== program) at.given++;
  }
  return at;
}
