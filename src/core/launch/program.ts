import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { shellLine, shellWord } from '../format/text.js';
import { formatBytes, limits } from '../limits.js';
import { isSecretName, maskedLine, maskSecrets } from '../redact.js';
import type { TerminalRecord } from '../store/terminal-records.js';
import { findProgram, makeFolder } from '../system/files.js';
import { helperArgv } from '../system/helpers.js';
import type { Folders } from '../terminals/folders.js';
import { installedHooks, startWithHooks } from '../terminals/shell/hooks.js';
import { interactiveShell, userShell } from '../terminals/shell/names.js';
import { asHookedShell } from '../terminals/shell/quoting.js';
import { enableSaving } from '../terminals/shell/saved-state.js';

export interface Program {
  /** Empty for the user's shell. */
  argv: readonly string[];
  env?: Readonly<Record<string, string>>;
  /** Names in `env` whose values include the caller's variables. They never appear in arguments or records. */
  fromCaller?: readonly string[];
  /** Inherited variables that the program must not get. */
  unset?: readonly string[];
  /** Variables that the profile hides or sets. They are excluded from a shell's saved state. */
  unsaved?: readonly string[];
  /** Wraps the argv in a sandbox. `env` is set inside the sandbox, and `unset` is applied outside it. */
  wrapInSandbox?: (argv: string[]) => string[];
  /** For a coding agent: its MCP server, which runs outside if the agent is sandboxed. */
  mcpServer?: { argv: readonly string[]; env: Readonly<Record<string, string>> };
  /** Whether its session has tmux's `default-command` set, if that is known. */
  hasDefaultCommand?: boolean;
  /** The socket from which the start script reads the `export` lines for secrets. */
  secretsSocket?: string;
}

export function isShell({ argv }: Program): boolean {
  return argv.length === 0 || interactiveShell(argv) !== null;
}

/** The record fields that let a fork, restart or restore rebuild the program. */
export function recordFieldsFor(program: Program): Pick<TerminalRecord, 'shell' | 'command'> {
  if (!isShell(program) || program.argv.length > 1) return { command: maskedLine(program.argv) };
  const isSafeToStore = ([name, value]: [string, string]) =>
    !isSecretName(name) && maskSecrets(value) === value && !program.fromCaller?.includes(name);
  return {
    shell: {
      argv: program.argv,
      env: Object.fromEntries(Object.entries(program.env ?? {}).filter(isSafeToStore)),
    },
  };
}

/** Whether the terminal is a shell that a restore started in place of a program. */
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

// These must be removed together with the keys: git fails if it has the count but no keys.
const gitSettings = /^GIT_CONFIG_(COUNT|VALUE_\d+)$/;

/** Whether this inherited variable is removed from an agent's terminals. */
export const isScrubbed = (name: string) => isSecretName(name) || gitSettings.test(name);

/** Adapts a program for an agent: no inherited secrets, no pagers, and variables that name its actor and terminal. */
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
function withHooks(context: Context, program: Program, folders: Folders): Program {
  const { env, paths, preferences } = context;
  const [command = userShell(env), ...args] = program.argv;
  const name = args.length === 0 ? interactiveShell([command]) : null;
  if (!name) return { ...program, argv: [command, ...args] };
  const shell = asHookedShell(name);
  if (shell && preferences().shell_state) enableSaving(folders, shell, program.unsaved ?? []);
  const start = (login: boolean) =>
    shell
      ? startWithHooks(
          shell,
          installedHooks(paths),
          makeFolder(folders.shell),
          { ...env, ...program.env },
          login,
        )
      : { args: login ? ['-l'] : [], env: {} };
  const plain = start(false);
  const argv = [command, ...plain.args];
  const hooked = { ...program, argv, env: { ...program.env, ...plain.env } };
  if (!mayLogIn(context, program) || program.hasDefaultCommand) return hooked;
  const login = [command, ...start(true).args];
  const isKnown = program.hasDefaultCommand === false;
  return { ...hooked, argv: isKnown ? login : loginUnlessConfigured(context.tmux, login, argv) };
}

/**
 * Whether this is a shell that tmux could have started by itself. One that is sandboxed or has variables removed
 * is not, and a login profile could set those variables again.
 */
const mayLogIn = ({ backend }: Context, { argv, wrapInSandbox, unset }: Program) =>
  backend === 'tmux' && argv.length === 0 && !wrapInSandbox && !unset;

/**
 * tmux starts login shells unless `default-command` is set. The pane asks for the option itself, because a server
 * that starts with this pane has not read its config yet.
 */
function loginUnlessConfigured(
  { program, env }: Context['tmux'],
  login: string[],
  plain: string[],
): string[] {
  const query = shellLine([program, 'show', '-Av', 'default-command']);
  const script = `[ -n "$(${query} </dev/null 2>/dev/null)" ] || exec ${shellLine(login)}; exec ${shellLine(plain)}`;
  // dash drops variables whose names are not identifiers. With -p, bash reads no BASH_ENV.
  const bash = Object.keys(env).some((name) => /\W/.test(name)) && findProgram('bash', env);
  return [...(bash ? [bash, '-p'] : ['/bin/sh']), '-c', script];
}

/**
 * $TMUX for a terminal that must stay out of tmux. Many rc files attach when it is unset. This value prevents that,
 * and because its socket cannot exist, a plain `tmux` reaches no server.
 */
export const NO_TMUX = '/dev/null/no-tmux,0,0';

/** The argv's share of tmux's 16 KB limit on a command list. A longer argv is written to a script. */
const TMUX_COMMAND_BYTES = 3000;

/** `label` names the text in the error message. */
export function checkArgumentSize(text: string, label: string): void {
  if (Buffer.byteLength(text) < limits.argumentBytes) return;
  throw new LeasemuxError(
    'too_large',
    `${label} is over the limit of ${formatBytes(limits.argumentBytes)}.`,
    'Put it in a file, or send it after the launch.',
  );
}

/** The argv that starts `program` as the terminal's top process, with its arguments unchanged. */
export function startArgv(context: Context, program: Program, token: string, folders: Folders): string[] {
  const {
    argv,
    env: own,
    fromCaller = [],
    unset = [],
    wrapInSandbox = (inner) => inner,
    secretsSocket,
  } = withHooks(context, program, folders);
  const env = Object.entries({ ...(program.wrapInSandbox && { TMUX: NO_TMUX }), ...own });
  const exported = env.filter(([name]) => fromCaller.includes(name) && /^[a-z_]\w*$/i.test(name));
  const launcherArgv = ['/usr/bin/env', ...unset.flatMap((name) => ['-u', name]), `LEASEMUX_SPAWN=${token}`];
  const command = wrapInSandbox([
    // The token only needs to appear in the pane's start command, not in the program's environment.
    ...['/usr/bin/env', '-u', 'LEASEMUX_SPAWN'],
    ...env.filter((entry) => !exported.includes(entry)).map(([name, value]) => `${name}=${value}`),
    // env would parse a program name that contains = as another variable.
    ...(/^-|=/.test(argv[0] ?? '') ? ['/bin/sh', '-c', 'exec "$0" "$@"'] : []),
    ...argv,
  ]);
  const line = shellLine(command);
  const needsScript = secretsSocket !== undefined || exported.length > 0;
  const fits = !needsScript && Buffer.byteLength(line) <= TMUX_COMMAND_BYTES;
  // Without a sandbox in between, one env does both jobs.
  if (fits && !program.wrapInSandbox)
    return [...launcherArgv.slice(0, -1), '-u', `LEASEMUX_SPAWN_${token}`, ...command.slice(1)];
  if (fits) return [...launcherArgv, ...command];
  for (const word of command) checkArgumentSize(word, 'An argument');
  const script = join(makeFolder(folders.root), 'start.sh');
  const fetch = secretsSocket
    ? [`exports=$(${shellLine(helperArgv('secrets', secretsSocket))}) || exit`, 'eval "$exports"']
    : [];
  const exports = exported.map(([name, value]) => `export ${name}=${shellWord(value)}`);
  writeFileSync(script, ['/bin/rm -f -- "$0"', ...exports, ...fetch, `exec ${line}\n`].join('\n'), {
    mode: 0o600,
  });
  return [...launcherArgv, '/bin/sh', script];
}
