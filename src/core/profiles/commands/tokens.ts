import { posix } from 'node:path';
import type { CommandArgument, WordPart } from 'unbash';

/** One word of a command, as far as it is known before shell expansion. */
export interface Token {
  /** The word with its quoting removed. Expansions are left as written. */
  text: string;
  /** The word as written, for display. */
  source: string;
  /** Absent when `text` is exactly what the program receives. */
  unknown?: Unknown;
}

interface Unknown {
  /** What it expands to: one word, any number with the same prefix and suffix (a glob), or anything. */
  words: 'one' | 'alike' | 'any';
  start: string;
  end: string;
}

export const anyWords: Token = { text: '', source: '', unknown: { words: 'any', start: '', end: '' } };

export function literal(text: string): Token {
  const plain = /^[\w@%+=:,./-]+$/.test(text);
  return { text, source: plain ? text : `'${text.replaceAll("'", `'\\''`)}'` };
}

export function tokenOf(word: CommandArgument): Token {
  if (word.type === 'Assignment') {
    const name = `${word.name}=`;
    const value = word.value.type === 'Word' ? tokenOf(word.value) : anyWords;
    const token = { text: name + value.text, source: word.text };
    return value.unknown ? { ...token, unknown: { words: 'one', start: name, end: '' } } : token;
  }
  const token = { text: word.value, source: word.text };
  // A lone tilde expands like a variable. In a longer path, the last component is still known.
  if (/^~[\w+-]*$/.test(word.text)) return { ...token, unknown: { words: 'one', start: '', end: '' } };
  const unknown = unknownIn(word.parts ?? []);
  return unknown ? { ...token, unknown } : token;
}

function unknownIn(parts: readonly WordPart[]): Unknown | null {
  const pieces = parts.flatMap((part) => piecesOf(part, false));
  const gaps = pieces.filter((piece) => typeof piece !== 'string').map(({ gap }) => gap);
  if (gaps.length === 0) return null;

  const isGap = (piece: Piece) => typeof piece !== 'string';
  const textOf = (some: Piece[]) => some.filter((piece) => typeof piece === 'string').join('');
  const start = textOf(pieces.slice(0, pieces.findIndex(isGap)));
  // The text after a variable may be a modifier in zsh, or an index in fish.
  const end = gaps.includes('one') ? '' : textOf(pieces.slice(pieces.findLastIndex(isGap) + 1));
  if (gaps.includes('any')) return { words: 'any', start, end: '' };
  return { words: gaps.includes('alike') ? 'alike' : 'one', start, end };
}

type Piece = string | { gap: Unknown['words'] };

function piecesOf(part: WordPart, quoted: boolean): Piece[] {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [part.value];
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.flatMap((inner) => piecesOf(inner, true));
    case 'SimpleExpansion':
    case 'ParameterExpansion':
      // "$@" and "${list[@]}" expand to several words even in quotes, and "${!name}" may refer to either.
      return [{ gap: quoted && !/@|^\$\{!/.test(part.text) ? 'one' : 'any' }];
    case 'CommandExpansion':
      return [{ gap: quoted ? 'one' : 'any' }];
    case 'ArithmeticExpansion':
    case 'ProcessSubstitution':
      return [{ gap: 'one' }];
    case 'Glob':
    case 'ExtendedGlob':
    case 'BraceExpansion':
      return [{ gap: /[$`]/.test(part.text) ? 'any' : 'alike' }];
  }
}

export function couldBe({ text, unknown }: Token, word: string): boolean {
  if (!unknown) return text === word;
  return unknown.words === 'any' || (word.startsWith(unknown.start) && word.endsWith(unknown.end));
}

export const isOneWord = ({ unknown }: Token): boolean => !unknown || unknown.words === 'one';

/** The prefix of the token that no expansion can change. */
export const knownStart = ({ text, unknown }: Token): string => unknown?.start ?? text;

/** Lower-cased, because on macOS `GIT` also runs `git`. */
export const programName = (path: string): string => posix.basename(path).toLowerCase();

/** Strips a system directory such as /usr/bin from a program's path. Other paths are unchanged. */
export function installedName(path: string): string {
  return path.replace(/^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/(?=[^/]+$)/, '');
}

export function show(tokens: readonly Token[]): string {
  return tokens
    .map(({ source }) => source)
    .filter(Boolean)
    .join(' ');
}
