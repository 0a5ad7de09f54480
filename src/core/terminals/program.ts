import type { Context } from '../context.js';
import { interactiveShell, userShell } from './shells.js';

export interface Program {
  /** Empty for the user's shell. */
  argv: readonly string[];
  env?: Readonly<Record<string, string>>;
  /** Inherited variables that the program must not get. */
  unset?: readonly string[];
}

export const SPAWN_TOKEN_VARIABLE = 'LEASEMUX_SPAWN';

export function isShell({ argv }: Program): boolean {
  return argv.length === 0 || interactiveShell(argv) !== null;
}

/** The argv that starts `program` as the terminal's own process. Its words never meet a shell's parser. */
export function startArgv(context: Context, program: Program, token: string): string[] {
  const argv = program.argv.length > 0 ? program.argv : [userShell(context.env)];
  const variables = { ...program.env, [SPAWN_TOKEN_VARIABLE]: token };
  return [
    '/usr/bin/env',
    ...(program.unset ?? []).flatMap((name) => ['-u', name]),
    ...Object.entries(variables).map(([name, value]) => `${name}=${value}`),
    // env would take a program with = in its name for one more variable.
    ...(/^-|=/.test(argv[0] ?? '') ? ['/bin/sh', '-c', 'exec "$0" "$@"'] : []),
    ...argv,
  ];
}
