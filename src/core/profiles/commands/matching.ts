// A rule that stops a command is read widely, and one that allows it narrowly.
import { posix } from 'node:path';
import { readGitCall } from './git.js';
import { best, matchPrefix, type Match, type Pattern } from './patterns.js';
import { scriptFileCall } from './shells.js';
import type { Invocation } from './extract.js';
import { installedName, literal, programName, type Token } from './tokens.js';

const mostLeadingOptions = 32;
const longestGuess = 64;

/** Returns how a deny or ask rule matches the command. */
export function stopMatcher({ tokens, under }: Invocation): (pattern: Pattern) => Match {
  const own = spellings(tokens);
  // `sudo rm` also means `sudo -u root /bin/rm`.
  const wrapped = under.flatMap((outer) => own.map((inner) => [...byName(outer.slice(0, 1)), ...inner]));
  const guesses = pastOptions(byName(tokens));

  return ([program = null, ...rest]) => {
    const pattern = [program === null ? null : programName(program), ...rest];
    // The wrapper itself has been matched against the rules that name nothing more.
    const readings = rest.length > 0 && program !== null ? [...own, ...wrapped] : own;
    const match = best(readings.map((reading) => matchPrefix(pattern, reading)));
    return match === 'no' && guesses.some((guess) => matchPrefix(pattern, guess) === 'yes') ? 'maybe' : match;
  };
}

function byName([program, ...args]: readonly Token[]): Token[] {
  return program ? [literal(programName(program.text)), ...args] : [];
}

function spellings(tokens: readonly Token[]): Token[][] {
  const named = byName(tokens);
  const name = named[0]?.text ?? '';
  const args = tokens.slice(1);
  if (name === 'git') return [named, [literal('git'), ...readGitCall(args).subcommand]];
  if (name.startsWith('git-')) return [named, [literal('git'), literal(name.slice('git-'.length)), ...args]];
  return [named, byName(scriptFileCall(name, args))];
}

/** The command without its leading options, as in `npm --prefix web publish`. Any may have taken a value. */
function pastOptions([program, ...args]: readonly Token[]): Token[][] {
  if (!program || program.text === 'git') return [];
  const isOption = (index: number) => args[index]?.text.startsWith('-') ?? false;
  const guesses: Token[][] = [];
  for (let at = 0; at < mostLeadingOptions && (isOption(at) || isOption(at - 1)); at++) {
    guesses.push([program, ...args.slice(at + 1, at + 1 + longestGuess)]);
  }
  return guesses;
}

/** Returns how an allow rule matches the command. */
export function allowMatcher({ tokens, under }: Invocation): (pattern: Pattern) => Match {
  const own = byPlace(tokens);
  const git = own[0]?.text === 'git' ? readGitCall(tokens.slice(1)) : null;
  const readings = git?.plain ? [own, [literal('git'), ...git.subcommand]] : [own];
  const wrappers = under.map((outer) => ({
    outer: byPlace(outer),
    start: outer.findIndex((token) => token === tokens[0]),
  }));

  return ([program = null, ...rest]) => {
    const pattern = [program === null ? null : placeOf(program), ...rest];
    // `sudo apt update` names what sudo runs. `sudo` and `sudo *` do not.
    const naming = wrappers.filter(({ start }) => typeof pattern[start] === 'string');
    return best([...readings, ...naming.map(({ outer }) => outer)].map((each) => matchPrefix(pattern, each)));
  };
}

function byPlace([program, ...args]: readonly Token[]): Token[] {
  return program ? [literal(placeOf(program.text)), ...args] : [];
}

/** `git` and `/usr/bin/git` are one program, and so are `bin/test` and `./bin/test`. `./git` is another. */
function placeOf(path: string): string {
  const name = installedName(path);
  if (!name.includes('/') || name.includes('..')) return name;
  return name.startsWith('/') ? posix.normalize(name) : `./${posix.normalize(name)}`;
}
