// Reads and changes the environment that tmux gives to new panes. tmux logs every command with its arguments
// for show-messages, so values are kept out of commands.
import { randomHex } from '../system/digest.js';
import type { Variables } from '../system/environment.js';
import type { Tmux } from './gateway.js';
import { decode } from './rows.js';
import { type Command, hiddenAssignment, script } from './syntax.js';

/** Null marks a variable that tmux removes from the environment of new panes. */
export type TmuxVariables = ReadonlyMap<string, string | null>;

export interface TmuxEnvironment {
  serverPid: number;
  global: TmuxVariables;
  /** Takes precedence over `global`. */
  session: TmuxVariables;
  /** The names in `session` that were copied from a client that opened or attached to it. */
  fromClients: ReadonlySet<string>;
}

/** A hidden variable on our sessions that lists the names copied from the client that opened them. */
const FROM_OPENER = 'LEASEMUX_FROM_OPENER';
const SECTION = `leasemux-${randomHex(8)}`;

/** Parses the output of `show-environment -s`. A value may span lines. */
function parseVariables(listing: string): Map<string, string | null> {
  const entry = /^(?:unset ([^=\n]+);|([^=\n]+)="([^"\\]*(?:\\[^][^"\\]*)*)"; export .*;)$/gm;
  return new Map(
    Array.from(listing.matchAll(entry), ([, removed, name = '', value = '']) =>
      removed ? [removed, null] : [name, decode(value)],
    ),
  );
}

const globalQueries: Command[] = [
  ['display', '-p', '#{pid}'],
  ['show-environment', '-gs'],
];
const inSections = (queries: Command[]) => queries.flatMap((query) => [query, ['display', '-p', SECTION]]);

function parseEnvironment(output: string): TmuxEnvironment {
  const [pid, global = '', session = '', ...names] = output.split(`${SECTION}\n`);
  return {
    serverPid: Number(pid),
    global: parseVariables(global),
    session: parseVariables(session),
    fromClients: new Set(names.join('').split(/\s+/)),
  };
}

/** The global environment, which new sessions inherit. Null if no server is running. */
export async function readServerEnvironment(tmux: Tmux): Promise<TmuxEnvironment | null> {
  const reply = await tmux.request(inSections(globalQueries), { repeatable: true });
  if (reply.outcome === 'failed') throw await tmux.failure(reply);
  return reply.outcome === 'done' ? parseEnvironment(reply.stdout) : null;
}

export async function readSessionEnvironment(tmux: Tmux, sessionId: string): Promise<TmuxEnvironment> {
  const queries = [
    ...globalQueries,
    ['show-environment', '-s', '-t', sessionId],
    ['show', '-Av', '-t', sessionId, 'update-environment'],
    ['display', '-p', '-t', sessionId, `#{${FROM_OPENER}}`],
  ];
  return parseEnvironment(await tmux.run(inSections(queries), { repeatable: true }));
}

export const noteOpenerNames = (session: string, names: readonly string[]): Command => [
  ...['set-environment', '-h', '-t', session, FROM_OPENER],
  names.join(' '),
];

/** Far above any index in the user's own `update-environment`. */
const FIRST_UPDATE_INDEX = 7700;

/**
 * A tmux script in which `new-session` copies these variables from our client, and removes those that the
 * client lacks. An error aborts only its own line, so `update-environment` is always restored.
 */
export function copyingFromClient(names: readonly string[], commands: readonly Command[]): string {
  const entry = (index: number) => `update-environment[${FIRST_UPDATE_INDEX + index}]`;
  return [
    script(names.map((name, index) => ['set', '-g', '--', entry(index), name.replace(/[*?[\\]/g, '\\$&')])),
    script(commands),
    script(names.map((_, index) => ['set', '-gu', entry(index)])),
    '',
  ].join('\n');
}

/** A client sends each variable in one message of 16 KiB, and silently skips a larger one. */
const CLIENT_VARIABLE_BYTES = 16_000;

/**
 * The `new-session` flags for variables too large for a client to send. These are the only values that tmux
 * logs.
 */
export function oversizedVariableFlags(variables: Variables): string[] {
  return Object.entries(variables)
    .map(([name, value]) => `${name}=${value}`)
    .filter((assignment) => Buffer.byteLength(assignment) > CLIENT_VARIABLE_BYTES)
    .flatMap((assignment) => ['-e', assignment]);
}

/** Newer versions of tmux refuse an assignment of more than 16 KiB. */
const piecesOf = (value: string) => value.match(/[^]{1,4000}/gu) ?? [];

const setInSession = (sessionId: string, flags: string, ...args: string[]): Command => [
  ...['set-environment', `-${flags}t`, sessionId, '--'],
  ...args,
];

/**
 * Passes values as hidden variable assignments, which are not commands and so not logged, then copies them
 * with formats.
 */
function changingSession(sessionId: string, changes: TmuxVariables): string[] {
  const prefix = `LEASEMUX_${randomHex(8)}`;
  const entries = [...changes].map(([name, value], index) => {
    const pieces = piecesOf(value ?? '').map((text, part) => ({
      text,
      holder: `${prefix}_${index}_${part}`,
    }));
    const format = pieces.map(({ holder }) => `#{${holder}}`).join('');
    const change =
      value === null ? setInSession(sessionId, 'r', name) : setInSession(sessionId, 'F', name, format);
    return { pieces, change };
  });
  const pieces = entries.flatMap((entry) => entry.pieces);
  return [
    ...pieces.map(({ holder, text }) => hiddenAssignment(holder, text)),
    ...entries.map(({ change }) => script([change])),
    script(pieces.map(({ holder }) => ['set-environment', '-gu', holder])),
  ];
}

export const sourceInput: Command = ['source-file', '-'];

/** Sets variables for the session's future panes. Returns tmux's error messages, if any. */
export async function setSessionVariables(
  tmux: Tmux,
  sessionId: string,
  variables: Variables,
): Promise<string[]> {
  const changes = new Map(Object.entries(variables));
  if (changes.size === 0) return [];
  const input = [...changingSession(sessionId, changes), ''].join('\n');
  const { outcome, stderr } = await tmux.request([sourceInput], { input, repeatable: true });
  return outcome === 'done' ? [] : stderr.split('\n');
}

export interface SessionOverride {
  sessionId: string;
  /** The session's own variables, which are restored afterwards. */
  current: TmuxVariables;
  changes: TmuxVariables;
}

/** A tmux script that changes the session's environment, runs `commands`, and restores the environment. */
export function overridingSession(
  { sessionId, current, changes }: SessionOverride,
  commands: readonly Command[],
): string {
  // From values that we have read. In a format, tmux's own names such as `host` would win over the variable.
  const earlier = new Map([...current].filter(([name]) => changes.has(name)));
  const added = [...changes.keys()].filter((name) => !current.has(name));
  return [
    ...changingSession(sessionId, changes),
    script(commands),
    ...changingSession(sessionId, earlier),
    script(added.map((name) => setInSession(sessionId, 'u', name))),
    '',
  ].join('\n');
}
