import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { isSecretName, maskedLine, maskSecrets } from '../redact.js';
import type { TerminalRecord } from '../store/terminal-records.js';
import { makeFolder } from '../system/files.js';
import { helperArgv } from '../system/helpers.js';
import { shellLine, shellWord } from '../format/text.js';
import type { Folders } from '../terminals/folders.js';
import { installedHooks, startWithHooks } from '../terminals/shell/hooks.js';
import { interactiveShell, userShell } from '../terminals/shell/names.js';
import { asHookedShell } from '../terminals/shell/quoting.js';
import { enableSaving } from '../terminals/shell/saved-state.js';

export interface Program {
  /** Empty for the user's shell. */
  argv: readonly string[];
  env?: Readonly<Record<string, string>>;
  /** The names in `env` whose values hold the caller's own variables. They go into no argument and no record. */
  fromCaller?: readonly string[];
  /** Inherited variables that the program must not get. */
  unset?: readonly string[];
  /** Variables that its profile hides or sets, which are no part of a shell's saved state. */
  unsaved?: readonly string[];
  /** Puts a sandbox around the argv. `env` is set inside it, and `unset` takes effect outside. */
  enclose?: (argv: string[]) => string[];
  /** Where the start script fetches the `export` lines for secrets. */
  secretsSocket?: string;
}

export function isShell({ argv }: Program): boolean {
  return argv.length === 0 || interactiveShell(argv) !== null;
}

/** What a terminal's record keeps of its program, for a fork or a restore. */
export function recordFieldsFor(program: Program): Pick<TerminalRecord, 'shell' | 'command'> {
  if (!isShell(program) || program.argv.length > 1) return { command: maskedLine(program.argv) };
  const isHarmless = ([name, value]: [string, string]) =>
    !isSecretName(name) && maskSecrets(value) === value && !program.fromCaller?.includes(name);
  return {
    shell: {
      argv: program.argv,
      env: Object.fromEntries(Object.entries(program.env ?? {}).filter(isHarmless)),
    },
  };
}

/** Whether it is the shell that a restore has started in place of a program. */
export const isFallbackShell = (record: Partial<TerminalRecord> | undefined) =>
  record?.shell !== undefined && record.command !== undefined;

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

// All or none: git fails if it has the count and not the keys.
const gitSettings = /^GIT_CONFIG_(COUNT|VALUE_\d+)$/;

/** Whether an agent's terminals go without this inherited variable. */
export const isScrubbed = (name: string) => isSecretName(name) || gitSettings.test(name);

/** A program as an agent's: without inherited secrets or pagers, and knowing whose it is. */
export function forAgent(
  program: Program,
  actor: string,
  address: string,
  inherited: readonly string[],
): Program {
  return {
    ...program,
    unset: [...new Set([...(program.unset ?? []), ...inherited.filter(isScrubbed)])],
    env: {
      ...Object.fromEntries(pagers.map((name) => [name, 'cat'])),
      ...program.env,
      LEASEMUX_ACTOR: actor,
      LEASEMUX_TERMINAL: address,
    },
  };
}

/** A shell that is started without arguments gets our hooks. */
function withHooks({ env, paths, preferences }: Context, program: Program, folders: Folders): Program {
  const [command = userShell(env), ...args] = program.argv;
  const shell = args.length === 0 ? asHookedShell(interactiveShell([command])) : undefined;
  if (!shell) return { ...program, argv: [command, ...args] };
  if (preferences().shell_state) enableSaving(folders, shell, program.unsaved ?? []);
  const start = startWithHooks(shell, installedHooks(paths), makeFolder(folders.shell), {
    ...env,
    ...program.env,
  });
  return { ...program, argv: [command, ...start.args], env: { ...program.env, ...start.env } };
}

/**
 * $TMUX for a terminal that must stay out of tmux. Many rc files attach when it is unset. With this socket, which
 * cannot exist, they do not, and a plain `tmux` reaches no server.
 */
export const NO_TMUX = '/dev/null/no-tmux,0,0';

/** What is left of tmux's 16 KB for a command list. A longer argv goes through a script. */
const TMUX_COMMAND_BYTES = 3000;
const KERNEL_ARGUMENT_BYTES = 128 * 1024;

/** The argv that starts `program` as the terminal's own process. Its words arrive as they are. */
export function startArgv(context: Context, program: Program, token: string, folders: Folders): string[] {
  const {
    argv,
    env: own,
    fromCaller = [],
    unset = [],
    enclose = (inner) => inner,
    secretsSocket,
  } = withHooks(context, program, folders);
  const env = Object.entries({ ...(program.enclose && { TMUX: NO_TMUX }), ...own });
  const exported = env.filter(([name]) => fromCaller.includes(name) && /^[a-z_]\w*$/i.test(name));
  const stamped = ['/usr/bin/env', ...unset.flatMap((name) => ['-u', name]), `LEASEMUX_SPAWN=${token}`];
  const command = enclose([
    // The token has only to show in the pane's start command.
    ...['/usr/bin/env', '-u', 'LEASEMUX_SPAWN'],
    ...env.filter((entry) => !exported.includes(entry)).map(([name, value]) => `${name}=${value}`),
    // env would take a program with = in its name for one more variable.
    ...(/^-|=/.test(argv[0] ?? '') ? ['/bin/sh', '-c', 'exec "$0" "$@"'] : []),
    ...argv,
  ]);
  const line = shellLine(command);
  const needsScript = secretsSocket !== undefined || exported.length > 0;
  if (!needsScript && Buffer.byteLength(line) <= TMUX_COMMAND_BYTES) return [...stamped, ...command];
  if (command.some((word) => Buffer.byteLength(word) >= KERNEL_ARGUMENT_BYTES)) {
    throw new LeasemuxError(
      'too_large',
      'An argument is over the limit of 128 KiB.',
      'Put it in a file, or send it after the launch.',
    );
  }
  const script = join(makeFolder(folders.root), 'start.sh');
  const fetch = secretsSocket
    ? [`exports=$(${shellLine(helperArgv('secrets', secretsSocket))}) || exit`, 'eval "$exports"']
    : [];
  const exports = exported.map(([name, value]) => `export ${name}=${shellWord(value)}`);
  writeFileSync(script, ['/bin/rm -f -- "$0"', ...exports, ...fetch, `exec ${line}\n`].join('\n'), {
    mode: 0o600,
  });
  return [...stamped, '/bin/sh', script];
}
