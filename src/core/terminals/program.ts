import type { Context } from '../context.js';
import { isSecretName } from '../secrets.js';
import { type Folders, makeFolder } from './folders.js';
import { installedHooks, startWithHooks } from './shell/hooks.js';
import { interactiveShell, userShell } from './shell/names.js';
import { asHookedShell } from './shell/quoting.js';

export interface Program {
  /** Empty for the user's shell. */
  argv: readonly string[];
  env?: Readonly<Record<string, string>>;
  /** Inherited variables that the program must not get. */
  unset?: readonly string[];
}

export function isShell({ argv }: Program): boolean {
  return argv.length === 0 || interactiveShell(argv) !== null;
}

const pagers = [
  'PAGER',
  'GIT_PAGER',
  'GH_PAGER',
  'MANPAGER',
  'SYSTEMD_PAGER',
  'PSQL_PAGER',
  'AWS_PAGER',
  'BAT_PAGER',
];

/** A program as an agent's: without inherited secrets or pagers, and knowing whose it is. */
export function forAgent(
  program: Program,
  actor: string,
  address: string,
  inherited: readonly string[],
): Program {
  return {
    ...program,
    unset: [...new Set([...(program.unset ?? []), ...inherited.filter(isSecretName)])],
    env: {
      ...Object.fromEntries(pagers.map((name) => [name, 'cat'])),
      ...program.env,
      LEASEMUX_ACTOR: actor,
      LEASEMUX_TERMINAL: address,
    },
  };
}

/** A shell that is started without arguments gets our hooks. */
function withHooks({ env, paths }: Context, program: Program, folders: Folders): Program {
  const [command = userShell(env), ...args] = program.argv;
  const shell = args.length === 0 ? asHookedShell(interactiveShell([command])) : undefined;
  if (!shell) return { ...program, argv: [command, ...args] };
  const start = startWithHooks(shell, installedHooks(paths), makeFolder(folders.shell), {
    ...env,
    ...program.env,
  });
  return { ...program, argv: [command, ...start.args], env: { ...program.env, ...start.env } };
}

/** The argv that starts `program` as the terminal's own process. Its words never meet a shell's parser. */
export function startArgv(context: Context, program: Program, token: string, folders: Folders): string[] {
  const { argv, env, unset = [] } = withHooks(context, program, folders);
  return [
    '/usr/bin/env',
    ...unset.flatMap((name) => ['-u', name]),
    ...Object.entries({ ...env, LEASEMUX_SPAWN: token }).map(([name, value]) => `${name}=${value}`),
    // env would take a program with = in its name for one more variable.
    ...(/^-|=/.test(argv[0] ?? '') ? ['/bin/sh', '-c', 'exec "$0" "$@"'] : []),
    ...argv,
  ];
}
