// The environment of a new workspace or terminal: the caller's variables, plus those that the user set in tmux.
import type { Call } from '../context.js';
import { isAgent } from '../leases/lease-state.js';
import { secretNamesOf } from '../profiles/profile.js';
import { type Environment, isPassedOn, variablesOf, type Variables, without } from '../system/environment.js';
import { environmentOf } from '../system/processes.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { readServerEnvironment, type TmuxEnvironment, type TmuxVariables } from '../tmux/environment.js';
import type { SessionEnvironment } from '../tmux/spawn.js';
import { isScrubbed } from './program.js';

/** The tmux server adds this variable to the environment that it was started with. */
const SET_BY_SERVER = 'PWD';

/** Some tmux versions escape these characters when printing, so values that contain them cannot be compared. */
const isComparable = (value: string) => !/[\p{C}$\\]/u.test(value);

/**
 * The global variables that were set with `set-environment -g`, as opposed to those that the server inherited from
 * whoever started it. `initial` is the server's initial environment. If the system cannot report it (null), only
 * tmux plugins' variables count.
 */
export function configuredNames(global: TmuxVariables, initial: Variables | null): Set<string> {
  const isConfigured = ([name, value]: [string, string | null]) => {
    if (!initial) return name.startsWith('TMUX_');
    const inherited = Object.hasOwn(initial, name) ? initial[name] : undefined;
    return inherited === undefined || (isComparable(inherited) && inherited !== value);
  };
  return new Set([...global].filter(isConfigured).flatMap(([name]) => (name === SET_BY_SERVER ? [] : name)));
}

/** The changes that turn `inherited` into `wanted`; null removes a variable. Defaults are kept unless overridden. */
function changesFor(
  wanted: Variables,
  inherited: TmuxVariables,
  isDefault: (name: string) => boolean,
): Map<string, string | null> {
  const changes = new Map<string, string | null>();
  for (const [name, value] of inherited)
    if (value !== null && !Object.hasOwn(wanted, name) && !isDefault(name)) changes.set(name, null);
  for (const [name, value] of Object.entries(wanted))
    if (inherited.get(name) !== value) changes.set(name, value);
  return changes;
}

/** Scripts and agents set NO_COLOR for the output that they parse, not for the terminals that they start. */
export function callerEnvironment({ tmux: { env }, actor }: Call): Environment {
  if (env.NO_COLOR === undefined || (!isAgent(actor) && process.getBuiltinModule('node:tty').isatty(1)))
    return env;
  return without(env, (name) => name === 'NO_COLOR');
}

const passedOn = (env: Environment, isRemoved: (name: string) => boolean) =>
  variablesOf(without(env, (name) => !isPassedOn(name) || isRemoved(name)));

/** `declared` lists the variables that the layout sets afterwards. */
export async function environmentForSession(
  call: Call,
  declared: readonly string[],
): Promise<SessionEnvironment> {
  const { tmux, actor } = call;
  const isRemoved = (name: string) => isAgent(actor) && isScrubbed(name);
  const variables = passedOn(callerEnvironment(call), isRemoved);
  const server = await readServerEnvironment(tmux);
  const global = server?.global ?? new Map([[SET_BY_SERVER, '']]);
  const configured = configuredNames(global, server && environmentOf(server.serverPid));
  const changes = changesFor(variables, global, (name) => configured.has(name) && !isRemoved(name));
  return { variables, changed: [...changes.keys()], declared };
}

/** Variables that the layout or the user set for the session take precedence, because they describe the project. */
export function changesForTerminal(
  launcher: Environment,
  unset: readonly string[],
  { serverPid, global, session, fromClients }: TmuxEnvironment,
): TmuxVariables {
  const configured = configuredNames(global, environmentOf(serverPid));
  const changes = changesFor(
    passedOn(launcher, (name) => unset.includes(name)),
    new Map([...global, ...session]),
    (name) => configured.has(name) && !session.has(name),
  );
  // tmux gives a new pane the PATH of our client.
  changes.delete('PATH');
  const isSetForSession = (name: string) =>
    typeof session.get(name) === 'string' && !fromClients.has(name) && !unset.includes(name);
  return new Map([...changes].filter(([name]) => !isSetForSession(name)));
}

/** A shell's initial environment. A fork needs it, because the saved state holds only later changes. */
export function environmentOfShell({ pid, record, exited }: TerminalHandle): Environment | undefined {
  const initial = exited ? null : environmentOf(pid);
  if (!initial) return undefined;
  const secrets = record?.profile ? secretNamesOf(record.profile) : [];
  // Our zsh hooks override ZDOTDIR, and keep the user's value in LEASEMUX_ZDOTDIR.
  const { ZDOTDIR, LEASEMUX_ZDOTDIR = ZDOTDIR } = initial;
  // login.bash does the same with ENV, and may export HISTFILE.
  const restored = {
    ...initial,
    ZDOTDIR: LEASEMUX_ZDOTDIR || undefined,
    ...(initial.ENV === '$LEASEMUX_LOGIN' && { ENV: initial.LEASEMUX_ENV }),
    ...(initial.LEASEMUX_HISTFILE && { HISTFILE: undefined }),
  };
  return without(restored, (name) => secrets.includes(name));
}
