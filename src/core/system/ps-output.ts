// Parses the output of ps.
import type { ProcessInfo } from './process-source.js';

/** The date separates the two columns that can contain spaces. A name is too short to imitate it. */
export const PS_COLUMNS = ['pid', 'ppid', 'pgid', 'tpgid', 'stat', 'tty', 'ucomm', 'lstart', 'args'];
const row =
  /^ *(\d+) +(\d+) +(\d+) +(-?\d+) +(\S+) +(\S+) +([^]{0,64}?) +(\w{3} \w{3} [ \d]\d [\d:]{8} \d{4}) *([^\n]*)/gm;

export interface PsRow extends ProcessInfo {
  /** The arguments, joined by spaces. Empty once the process is exiting. */
  commandLine: string;
}

export function parsePs(output: string): PsRow[] {
  const matches = [...output.matchAll(row)];
  // Apple's ps prints no session id, but a terminal belongs to one session, whose leader has the flag `s`.
  const leaders = new Map<string, number>();
  for (const [, pid, , , , state = '', tty = ''] of matches)
    if (state.includes('s') && !tty.startsWith('?')) leaders.set(tty, Number(pid));

  return matches.map(
    ([, pid, parent, group, foreground, state = '', tty = '', name = '', date, args = '']) => ({
      pid: Number(pid),
      name,
      parent: Number(parent),
      group: Number(group),
      session: leaders.get(tty) ?? null,
      foregroundGroup: Number(foreground),
      startTime: String(Date.parse(`${date} UTC`)),
      zombie: state.startsWith('Z'),
      stopped: state.startsWith('T'),
      waitStatus: null,
      commandLine: /^Z|E/.test(state) || args === `[${name}]` ? '' : args.trimEnd(),
    }),
  );
}

const shellOptionWithText = /(fish (-C|--init-command)|bash --rcfile)$/;
/** Only the program and its script are needed exactly. */
const PATHS_CHECKED = 4;
const MAX_WORDS_IN_PATH = 8;

/**
 * Recovers an argv, whose boundaries ps does not show. It splits at spaces, except inside the path of an
 * existing file, and inside the option that loads a shell's hooks.
 */
export function splitCommandLine(line: string, isFile: (path: string) => boolean): string[] {
  const words = line.split(' ').filter(Boolean);
  const argv: string[] = [];
  const wordsInNextArgument = () => {
    if (shellOptionWithText.test(`${argv[0]} ${argv.at(-1)}`)) {
      const nextOption = words.findIndex((word, index) => index > 0 && /^-\w$|^--\w/.test(word));
      return nextOption === -1 ? words.length : nextOption;
    }
    if (argv.length >= PATHS_CHECKED || !words[0]?.startsWith('/')) return 1;
    const candidates = words.slice(0, MAX_WORDS_IN_PATH);
    return candidates.findIndex((_, last) => isFile(words.slice(0, last + 1).join(' '))) + 1 || 1;
  };
  while (words.length > 0) argv.push(words.splice(0, wordsInNextArgument()).join(' '));
  return argv;
}
