// Deny and ask rules are matched broadly, and allow rules strictly.
import { posix } from 'node:path';
import { readGitCall } from './git.js';
import { best, matchPrefix, type Match, type Pattern } from './patterns.js';
import { scriptFileCall } from './shells.js';
import type { Invocation } from './extract.js';
import { installedName, literal, programName, type Token } from './tokens.js';

const MAX_LEADING_OPTIONS = 32;
const MAX_GUESS_WORDS = 64;

/** Returns a function that matches a deny or ask rule against the command. */
export function blockingMatcher({ tokens, under }: Invocation): (pattern: Pattern) => Match {
  const own = equivalentForms(tokens);
  // The rule `sudo rm` also matches `sudo -u root /bin/rm`.
  const wrapped = under.flatMap((outer) => own.map((inner) => [...byName(outer.slice(0, 1)), ...inner]));
  const guesses = withoutLeadingOptions(byName(tokens));

  return ([program = null, ...rest]) => {
    const pattern = [program === null ? null : programName(program), ...rest];
    // A one-word rule has already been matched against the wrapper itself.
    const forms = rest.length > 0 && program !== null ? [...own, ...wrapped] : own;
    const match = best(forms.map((form) => matchPrefix(pattern, form)));
    return match === 'no' && guesses.some((guess) => matchPrefix(pattern, guess) === 'yes') ? 'maybe' : match;
  };
}

function byName([program, ...args]: readonly Token[]): Token[] {
  return program ? [literal(programName(program.text)), ...args] : [];
}

function equivalentForms(tokens: readonly Token[]): Token[][] {
  const named = byName(tokens);
  const name = named[0]?.text ?? '';
  const args = tokens.slice(1);
  if (name === 'git') return [named, [literal('git'), ...readGitCall(args).subcommand]];
  if (name.startsWith('git-')) return [named, [literal('git'), literal(name.slice('git-'.length)), ...args]];
  return [named, byName(scriptFileCall(name, args))];
}

/** Every way to skip the leading options, as in `npm --prefix web publish`. Any option may take a value. */
function withoutLeadingOptions([program, ...args]: readonly Token[]): Token[][] {
  if (!program || program.text === 'git') return [];
  const isOption = (index: number) => args[index]?.text.startsWith('-') ?? false;
  const guesses: Token[][] = [];
  for (let at = 0; at < MAX_LEADING_OPTIONS && (isOption(at) || isOption(at - 1)); at++) {
    guesses.push([program, ...args.slice(at + 1, at + 1 + MAX_GUESS_WORDS)]);
  }
  return guesses;
}

/** Returns a function that matches an allow rule against the command. */
export function allowMatcher({ tokens, under }: Invocation): (pattern: Pattern) => Match {
  const own = byPath(tokens);
  const git = own[0]?.text === 'git' ? readGitCall(tokens.slice(1)) : null;
  const forms = git?.plain ? [own, [literal('git'), ...git.subcommand]] : [own];
  const wrappers = under.map((outer) => ({
    outer: byPath(outer),
    start: outer.findIndex((token) => token === tokens[0]),
  }));

  return ([program = null, ...rest]) => {
    const pattern = [program === null ? null : normaliseProgram(program), ...rest];
    // The rule `sudo apt update` also allows the command that sudo runs. `sudo` and `sudo *` do not.
    const naming = wrappers.filter(({ start }) => typeof pattern[start] === 'string');
    return best([...forms, ...naming.map(({ outer }) => outer)].map((each) => matchPrefix(pattern, each)));
  };
}

function byPath([program, ...args]: readonly Token[]): Token[] {
  return program ? [literal(normaliseProgram(program.text)), ...args] : [];
}

/**
 * Normalises a program path: `/usr/bin/git` equals `git`, and `bin/test` equals `./bin/test`. `./git` is not
 * `git`.
 */
function normaliseProgram(path: string): string {
  const name = installedName(path);
  if (!name.includes('/') || name.includes('..')) return name;
  return name.startsWith('/') ? posix.normalize(name) : `./${posix.normalize(name)}`;
}
