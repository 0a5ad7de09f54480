import { dialectOf, isShell } from './dialects.js';
import { uncertain, script, type Behaviour } from './steps.js';
import { knownStart, type Token } from './tokens.js';

const plainOptions =
  /^--(login|interactive|noprofile|norc|no-rcs|no-config|noediting|posix|private|verbose)$/;

interface ShellCall {
  letters: string;
  operands: readonly Token[];
  certain: boolean;
}

// Shells do not use getopt: in `bash -oc errexit 'ls'`, -o takes the next word and -c the first operand.
function readShellCall(name: string, args: readonly Token[]): ShellCall {
  let letters = '';
  let certain = true;
  let next = 0;
  for (let arg = args[next]; arg && !arg.unknown && /^[-+]/.test(arg.text); arg = args[next]) {
    next++;
    if (arg.text === '--' || arg.text === '-') break;
    if (arg.text === '--command') letters += 'c';
    else if (arg.text.startsWith('--')) certain &&= plainOptions.test(arg.text);
    else {
      letters += arg.text.slice(1);
      const values = args.slice(next, next + arg.text.replace(/[^oO]/g, '').length);
      // zsh also takes the value attached, as in -oerrexit.
      certain &&= !values.some((value) => value.unknown) && !/[oO]./.test(arg.text);
      next += values.length;
    }
  }
  const operands = args.slice(next);
  // With -k, `git A=1 push` is `git push`.
  certain &&= !letters.includes('k') && !args.slice(0, next).some(({ text }) => text === 'keyword');
  // fish has other options that take commands, and keeps parsing options after the value of -c.
  if (name === 'fish')
    certain &&= /^[ilNP]*c?$/.test(letters) && (!letters.includes('c') || operands.length < 2);
  return { letters, operands, certain };
}

export function shellBehaviour(name: string, args: readonly Token[]): Behaviour | null {
  if (!isShell(name)) return null;
  if (args.length === 1 && /^--(version|help)$/.test(args[0]?.text ?? '')) return { steps: [] };

  const { letters, operands, certain } = readShellCall(name, args);
  const steps = certain ? [] : [uncertain(`it is not clear what ${name} runs with these arguments`)];
  const [first] = operands;
  if (first && letters.includes('c')) {
    return { steps: [...steps, script([first], dialectOf(name))], transparent: true };
  }
  if (!first || letters.includes('s') || /(^|\/)(dev|proc|fd)\/(.*\/)?(stdin|tty|\d+)$/.test(first.text)) {
    return { steps: [uncertain('this shell reads its commands from stdin')], transparent: true };
  }
  if (first.unknown && !/^[\w.]+\//.test(knownStart(first))) {
    steps.push(uncertain('its script is not known until it runs'));
  }
  return { steps };
}

/** The script and its arguments if the command runs a shell script file, or else an empty list. */
export function scriptFileCall(name: string, args: readonly Token[]): readonly Token[] {
  if (name === 'source' || name === '.') return args;
  if (!isShell(name)) return [];
  const { letters, operands } = readShellCall(name, args);
  return /[cs]/.test(letters) ? [] : operands;
}

/** Whether the command only starts an interactive shell. */
export function isInteractiveShell(name: string, args: readonly Token[]): boolean {
  const { letters, operands, certain } = readShellCall(name, args);
  return isShell(name) && certain && operands.length === 0 && !letters.includes('c');
}
