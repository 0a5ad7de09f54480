import type { Parser } from './syntax.js';
import { couldBe, isOneWord, tokenOf, type Token } from './tokens.js';

/** The words of a rule. `null` stands for any one token. */
export type Pattern = readonly (string | null)[];

export type Match = 'yes' | 'maybe' | 'no';

/** Null if the rule is anything but the words of one command. */
export function readPattern(parser: Parser, rule: string): Pattern | null {
  // As arguments, keywords such as `time` are ordinary words.
  const source = `: ${rule.trim()}`;
  const { commands, errors } = parser.parse(source);
  const command = commands[0]?.command;
  if (errors?.length || command?.type !== 'Command' || command.end !== source.length) return null;
  if (command.args.length === 0 || command.redirects.length > 0) return null;
  // Assignments are set aside before a command is matched, so such a rule would stop nothing.
  if (/^: \w+=/.test(source)) return null;
  return command.args.map((word) => (word.text === '*' ? null : tokenOf(word).text));
}

export function matchPrefix(pattern: Pattern, tokens: readonly Token[]): Match {
  let match: Match = 'yes';
  let at = 0;
  for (const token of tokens) {
    const word = pattern[at];
    if (word === undefined) break;
    const isLast = at === pattern.length - 1;
    if ((word !== null && spells(token, word)) || (word === null && (isLast || isOneWord(token)))) {
      at++;
    } else if (isOneWord(token)) {
      if (word !== null && !couldBe(token, word)) return 'no';
      match = 'maybe';
      at++;
    } else {
      if (word === null || couldBe(token, word)) return 'maybe';
      // Under nullglob, a glob that matches no file is no word at all.
      match = 'maybe';
    }
  }
  return at === pattern.length ? match : 'no';
}

/** A rule that says `$HOME` or `*.log` means a command that says the same. A placeholder of xargs is no such word. */
function spells({ text, unknown }: Token, word: string): boolean {
  return text === word && (!unknown || /[$`~*?[{]/.test(word));
}

export function best(matches: readonly Match[]): Match {
  if (matches.includes('yes')) return 'yes';
  return matches.includes('maybe') ? 'maybe' : 'no';
}
