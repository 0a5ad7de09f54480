import type { Call, Context } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { didYouMean } from '../format/suggest.js';
import { isWithin } from '../system/files.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { outOfReach } from '../terminals/backends/foreign-pty.js';
import { type Intent, oversee, type Oversight } from '../terminals/policy.js';
import { awaitTypist } from '../terminals/input/readiness.js';
import { TmuxTerminal } from '../terminals/backends/tmux.js';
import { shellWord } from '../format/text.js';
import { findProject, realDirectory } from './root.js';
import { ownName, requireInScope } from './scope.js';
import { type Place, type Survey, survey } from './inventory.js';
import { parseTarget } from './target.js';

export interface Aim {
  target: string;
  /** The server run in which the caller saw the target. After a restart its ids name other panes. */
  instance?: string;
  /** With this, the target's terminal is a declared name, and the caller's own instance of it is meant. */
  session?: string;
}

export interface Found {
  survey: Survey;
  place: Place;
  /** Undefined if the target is the whole workspace. */
  terminal?: TerminalHandle;
}

/** How much a `Found` must know of. One session costs the same however many terminals the server has. */
type Extent = 'server' | 'its session';

const LAUNCH_FIRST = 'Launch it first, or list the terminals that you have.';

const addresses = ({ terminals }: Place) => terminals.map(({ address }) => address);
const someOf = (names: string[]) => names.slice(0, 8).join(', ') + (names.length > 8 ? ', …' : '');

function currentPlace({ cwd, paths, scope }: Context, places: Place[]): Place {
  const directory = realDirectory('.', { cwd, home: paths.home });
  const project = findProject(directory, paths.home);
  // A folder inside the project may be open with --exact. A workspace around the project is another one.
  const serves = (root: string) =>
    isWithin(root, directory) &&
    (project ? isWithin(project, root) : root === directory || !isWithin(root, paths.home));
  const [nearest] = places
    .filter(({ root }) => root !== null && (scope ? root === scope.root : serves(root)))
    .sort((a, b) => (b.root?.length ?? 0) - (a.root?.length ?? 0));
  if (nearest) return nearest;
  throw new LeasemuxError(
    'not_found',
    `${project ?? directory} is not open as a workspace.`,
    scope ? LAUNCH_FIRST : 'Open it with: lmx open -d',
  );
}

/** A null name is the current directory's workspace. */
export function findPlace(context: Context, { places }: Survey, name: string | null): Place {
  if (name === null) return currentPlace(context, places);
  const place = places.find((one) => one.name === name) ?? places.find((one) => one.recordedName === name);
  if (place) return place;
  const namesake = places.flatMap(({ terminals }) => terminals).find((one) => one.name === name);
  const suggestion = namesake
    ? `Did you mean ${namesake.address}? `
    : didYouMean(
        name,
        places.map((one) => one.name),
      );
  throw new LeasemuxError(
    'not_found',
    `There is no workspace named "${name}".`,
    `${suggestion}List them with: lmx ls`,
  );
}

export function requireRunning({ running, name, root }: Place): void {
  if (running) return;
  throw new LeasemuxError(
    'not_found',
    `${name} has stopped.`,
    `Open it again with: lmx open ${shellWord(root ?? '')}, or all that have stopped with: lmx restore`,
  );
}

/** A window's name is only a label, and never matches. */
export function terminalNamed(place: Place, name: string): TerminalHandle | undefined {
  const givenName = (terminal: TerminalHandle) =>
    terminal instanceof TmuxTerminal ? terminal.pane.name : terminal.name;
  const matches = place.terminals.filter(
    (terminal) => terminal.paneId === name || givenName(terminal) === name,
  );
  if (matches.length <= 1) return matches[0];
  throw new LeasemuxError(
    'ambiguous_target',
    `${place.name} has ${matches.length} terminals named "${name}".`,
    `Name one of: ${someOf(matches.map(({ address }) => address))}`,
  );
}

export function checkInstance({ snapshot }: Survey, { target, instance }: Aim): void {
  if (instance === undefined || instance === snapshot.instance) return;
  throw new LeasemuxError(
    'instance_mismatch',
    `tmux has restarted since ${target} was seen.`,
    'Nothing was done. Look again, and retry.',
  );
}

async function locate(context: Call, aim: Aim, extent: Extent): Promise<Found> {
  const target = parseTarget(aim.target);
  const sessionName = extent === 'its session' && target.kind !== 'pane' ? target.workspace : null;
  const seen = await survey(context, { sessionName });
  checkInstance(seen, aim);
  if (target.kind === 'pane') {
    for (const place of seen.places) {
      const terminal = terminalNamed(place, target.paneId);
      if (terminal) return { survey: seen, place, terminal };
    }
    throw new LeasemuxError(
      'not_found',
      `There is no pane ${aim.target}.`,
      'List the terminals with: lmx ls',
    );
  }
  const place = findPlace(context, seen, target.workspace);
  if (target.kind === 'workspace') return { survey: seen, place };
  requireRunning(place);
  const { session } = aim;
  const terminal = terminalNamed(
    place,
    session === undefined ? target.terminal : ownName(context.actor, target.terminal, session),
  );
  if (terminal) return { survey: seen, place, terminal };
  const wanted = `"${target.terminal}"${session === undefined ? '' : ` with the session "${session}"`}`;
  const others = `${didYouMean(`${place.name}:${target.terminal}`, addresses(place))}It has: ${someOf(addresses(place))}`;
  throw new LeasemuxError(
    'not_found',
    `${place.name} has no terminal named ${wanted}.`,
    context.scope ? LAUNCH_FIRST : others,
  );
}

export async function find(call: Call, aim: Aim, extent: Extent = 'server'): Promise<Found> {
  const found = await locate(call, aim, extent);
  for (const terminal of found.terminal ? [found.terminal] : found.place.terminals)
    requireInScope(call, found.place, terminal);
  return found;
}

/** Refuses a headless terminal that lives in another process. */
export function requireReachable({ headless }: Context, { record, address }: TerminalHandle): void {
  if (record?.headless && !headless.has(record.id)) throw outOfReach(address);
}

/** For looking: a bare workspace means its active terminal. */
export function activeTerminal({ place, terminal }: Found): TerminalHandle {
  requireRunning(place);
  const chosen = terminal ?? place.terminals.find(({ active }) => active) ?? place.terminals[0];
  if (chosen) return chosen;
  throw new LeasemuxError(
    'not_found',
    `${place.name} has no terminal.`,
    `Start one with: lmx launch ${place.name}:shell`,
  );
}

export interface Reached {
  terminal: TerminalHandle;
  oversight: Oversight;
}

export async function terminalToView(call: Call, aim: Aim, intent: Intent): Promise<Reached> {
  const found = await find(call, aim, 'its session');
  const terminal = activeTerminal(found);
  requireReachable(call, terminal);
  return { terminal, oversight: await oversee(call, terminal, found.place.root, intent) };
}

/** For writing and leasing: a bare workspace must have exactly one terminal. */
export async function terminalToChange(call: Call, aim: Aim, intent: Intent = 'change'): Promise<Reached> {
  const found = await find(call, aim, 'its session');
  const { place } = found;
  if (!found.terminal && place.terminals.length > 1) {
    throw new LeasemuxError(
      'ambiguous_target',
      `${place.name} has ${place.terminals.length} terminals.`,
      `Name one of: ${someOf(addresses(place))}`,
    );
  }
  const terminal = activeTerminal(found);
  call.note({ terminal: terminal.address });
  requireReachable(call, terminal);
  if (intent === 'change') await awaitTypist(call, terminal);
  return { terminal, oversight: await oversee(call, terminal, place.root, intent) };
}
