import { posix } from 'node:path';
import type { CommandArgument, WordPart } from 'unbash';

/** One word of a command, as far as it is known before the shell expands it. */
export interface Token {
  /** Without its quoting. Expansions stay as they were written. */
  text: string;
  /** As it was written, for showing. */
  source: string;
  /** Absent when `text` is exactly what the program receives. */
  unknown?: Unknown;
}

interface Unknown {
  /** One word, any number that start and end alike (a glob), or any words at all. */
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
  // A lone tilde is a variable in disguise. One that starts a path still ends in a known name.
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
  // What follows a variable may be a modifier of it in zsh, or an index in fish.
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
      // "$@" and "${list[@]}" are many words even in quotes, and "${!name}" may lead to either.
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

/** The part of the token that no expansion can change. */
export const knownStart = ({ text, unknown }: Token): string => unknown?.start ?? text;

/** In lower case, because macOS finds `git` when asked for `GIT`. */
export const programName = (path: string): string => posix.basename(path).toLowerCase();

/** The name of a program that is looked up, or lies where the system keeps its own. Otherwise its path. */
export function installedName(path: string): string {
  return path.replace(/^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\/(?=[^/]+$)/, '');
}

export function show(tokens: readonly Token[]): string {
  return tokens
    .map(({ source }) => source)
    .filter(Boolean)
    .join(' ');
}
