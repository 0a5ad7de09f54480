import { basename } from 'node:path';
import type { Environment } from '../../system/environment.js';
import { findProgram } from '../../system/files.js';

const shellNames = new Set([
  'bash',
  'zsh',
  'fish',
  'sh',
  'dash',
  'ash',
  'ksh',
  'mksh',
  'tcsh',
  'csh',
  'nu',
  'elvish',
]);
const optionsWithValue = new Set(['--rcfile', '--init-file', '--init-command', '-C', '-o', '+o', '-O', '+O']);

/** The shell's name, if this is the argv of an interactive shell and not of a script or `-c`. */
export function interactiveShell([program = '', ...args]: readonly string[]): string | null {
  const name = basename(program).replace(/^-/, '');
  if (!shellNames.has(name)) return null;
  const runsSomething = args.some(
    (arg, index) =>
      !optionsWithValue.has(args[index - 1] ?? '') &&
      (!/^[-+]/.test(arg) || /^(-\w*c\w*$|--command)/.test(arg)),
  );
  return runsSomething ? null : name;
}

/**
 * Whether a bash or fish was started by `startWithHooks`. zsh finds its hooks through an environment variable
 * instead.
 */
export const namesOurHooks = (argv: readonly string[]) =>
  argv.some((word) => /\/(start\.bash|login\.bash|hooks\.fish)/.test(word));

export function userShell(env: Environment): string {
  return (env.SHELL && findProgram(env.SHELL, env)) || findProgram('bash', env) || '/bin/sh';
}
