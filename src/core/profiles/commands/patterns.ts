import type { Parser } from './syntax.js';
import { couldBe, isOneWord, tokenOf, type Token } from './tokens.js';

/** The words of a rule. `null` is a wildcard for one token. */
export type Pattern = readonly (string | null)[];

export type Match = 'yes' | 'maybe' | 'no';

/** Parses a rule. Null if it is not a single simple command. */
export function readPattern(parser: Parser, rule: string): Pattern | null {
  // Parse the rule as the arguments of `:`, so that keywords such as `time` are ordinary words.
  const source = `: ${rule.trim()}`;
  const { commands, errors } = parser.parse(source);
  const command = commands[0]?.command;
  if (errors?.length || command?.type !== 'Command' || command.end !== source.length) return null;
  if (command.args.length === 0 || command.redirects.length > 0) return null;
  // Assignments are stripped from a command before matching, so such a rule would never match.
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
    if ((word !== null && matchesLiterally(token, word)) || (word === null && (isLast || isOneWord(token)))) {
      at++;
    } else if (isOneWord(token)) {
      if (word !== null && !couldBe(token, word)) return 'no';
      match = 'maybe';
      at++;
    } else {
      if (word === null || couldBe(token, word)) return 'maybe';
      // With nullglob, a glob that matches no file expands to nothing.
      match = 'maybe';
    }
  }
  return at === pattern.length ? match : 'no';
}

/**
 * A rule containing `$HOME` or `*.log` matches the same unexpanded text. An xargs placeholder does not match.
 */
function matchesLiterally({ text, unknown }: Token, word: string): boolean {
  return text === word && (!unknown || /[$`~*?[{]/.test(word));
}

export function best(matches: readonly Match[]): Match {
  if (matches.includes('yes')) return 'yes';
  return matches.includes('maybe') ? 'maybe' : 'no';
}
