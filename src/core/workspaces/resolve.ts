import type { Call, Context } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { didYouMean } from '../format/suggest.js';
import { isWithin } from '../system/files.js';
import { headlessProcesses } from '../terminals/backends/pty-processes.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { ownedByAnotherProcess } from '../terminals/backends/foreign-pty.js';
import { type Intent, policyFor, type TerminalPolicy } from '../terminals/policy.js';
import { awaitStartupCommands } from '../terminals/input/readiness.js';
import { TmuxTerminal } from '../terminals/backends/tmux.js';
import { shellWord } from '../format/text.js';
import { findProject, realDirectory } from './root.js';
import { agentTerminalName, requireInScope } from './scope.js';
import { type WorkspaceHandle, type Inventory, loadInventory } from './inventory.js';
import { parseTarget } from './target.js';

export interface TargetRef {
  target: string;
  /** The server run in which the caller saw the target. After a restart its ids name other panes. */
  instance?: string;
  /** With this, the target's terminal is a declared name, and the caller's own instance of it is meant. */
  session?: string;
}

export interface ResolvedTarget {
  survey: Inventory;
  workspace: WorkspaceHandle;
  /** Undefined if the target is the whole workspace. */
  terminal?: TerminalHandle;
}

/** How much a `Found` must know of. One session costs the same however many terminals the server has. */
type LookupScope = 'server' | 'its session';

const LAUNCH_FIRST = 'Launch it first, or list the terminals that you have.';

const addresses = ({ terminals }: WorkspaceHandle) => terminals.map(({ address }) => address);
const someOf = (names: string[]) => names.slice(0, 8).join(', ') + (names.length > 8 ? ', …' : '');

function currentWorkspace({ cwd, paths, scope }: Context, workspaces: WorkspaceHandle[]): WorkspaceHandle {
  const directory = realDirectory('.', { cwd, home: paths.home });
  const project = findProject(directory, paths.home);
  // A folder inside the project may be open with --exact. A workspace around the project is another one.
  const serves = (root: string) =>
    isWithin(root, directory) &&
    (project ? isWithin(project, root) : root === directory || !isWithin(root, paths.home));
  const [nearest] = workspaces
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
export function findWorkspace(
  context: Context,
  { workspaces }: Inventory,
  name: string | null,
): WorkspaceHandle {
  if (name === null) return currentWorkspace(context, workspaces);
  const workspace =
    workspaces.find((one) => one.name === name) ?? workspaces.find((one) => one.recordedName === name);
  if (workspace) return workspace;
  const namesake = workspaces.flatMap(({ terminals }) => terminals).find((one) => one.name === name);
  const suggestion = namesake
    ? `Did you mean ${namesake.address}? `
    : didYouMean(
        name,
        workspaces.map((one) => one.name),
      );
  throw new LeasemuxError(
    'not_found',
    `There is no workspace named "${name}".`,
    `${suggestion}List them with: lmx ls`,
  );
}

export function requireRunning({ running, name, root }: WorkspaceHandle): void {
  if (running) return;
  throw new LeasemuxError(
    'not_found',
    `${name} has stopped.`,
    `Open it again with: lmx open ${shellWord(root ?? '')}, or all that have stopped with: lmx restore`,
  );
}

/** A window's name is only a label, and never matches. */
export function terminalNamed(workspace: WorkspaceHandle, name: string): TerminalHandle | undefined {
  const givenName = (terminal: TerminalHandle) =>
    terminal instanceof TmuxTerminal ? terminal.pane.name : terminal.name;
  const matches = workspace.terminals.filter(
    (terminal) => terminal.paneId === name || givenName(terminal) === name,
  );
  if (matches.length <= 1) return matches[0];
  throw new LeasemuxError(
    'ambiguous_target',
    `${workspace.name} has ${matches.length} terminals named "${name}".`,
    `Name one of: ${someOf(matches.map(({ address }) => address))}`,
  );
}

export function checkInstance({ snapshot }: Inventory, { target, instance }: TargetRef): void {
  if (instance === undefined || instance === snapshot.instance) return;
  throw new LeasemuxError(
    'instance_mismatch',
    `tmux has restarted since ${target} was seen.`,
    'Nothing was done. Look again, and retry.',
  );
}

async function locate(context: Call, ref: TargetRef, extent: LookupScope): Promise<ResolvedTarget> {
  const target = parseTarget(ref.target);
  const sessionName = extent === 'its session' && target.kind !== 'pane' ? target.workspace : null;
  const seen = await loadInventory(context, { sessionName });
  checkInstance(seen, ref);
  if (target.kind === 'pane') {
    for (const workspace of seen.workspaces) {
      const terminal = terminalNamed(workspace, target.paneId);
      if (terminal) return { survey: seen, workspace, terminal };
    }
    throw new LeasemuxError(
      'not_found',
      `There is no pane ${ref.target}.`,
      'List the terminals with: lmx ls',
    );
  }
  const workspace = findWorkspace(context, seen, target.workspace);
  if (target.kind === 'workspace') return { survey: seen, workspace };
  requireRunning(workspace);
  const { session } = ref;
  const terminal = terminalNamed(
    workspace,
    session === undefined ? target.terminal : agentTerminalName(context.actor, target.terminal, session),
  );
  if (terminal) return { survey: seen, workspace, terminal };
  const wanted = `"${target.terminal}"${session === undefined ? '' : ` with the session "${session}"`}`;
  const others = `${didYouMean(`${workspace.name}:${target.terminal}`, addresses(workspace))}It has: ${someOf(addresses(workspace))}`;
  throw new LeasemuxError(
    'not_found',
    `${workspace.name} has no terminal named ${wanted}.`,
    context.scope ? LAUNCH_FIRST : others,
  );
}

export async function resolveTarget(
  call: Call,
  ref: TargetRef,
  extent: LookupScope = 'server',
): Promise<ResolvedTarget> {
  const found = await locate(call, ref, extent);
  for (const terminal of found.terminal ? [found.terminal] : found.workspace.terminals)
    requireInScope(call, found.workspace, terminal);
  return found;
}

/** Refuses a headless terminal that lives in another process. */
export function requireReachable(context: Context, { record, address }: TerminalHandle): void {
  if (record?.headless && !headlessProcesses(context).has(record.id)) throw ownedByAnotherProcess(address);
}

/** For looking: a bare workspace means its active terminal. */
export function activeTerminal({ workspace, terminal }: ResolvedTarget): TerminalHandle {
  requireRunning(workspace);
  const chosen = terminal ?? workspace.terminals.find(({ active }) => active) ?? workspace.terminals[0];
  if (chosen) return chosen;
  throw new LeasemuxError(
    'not_found',
    `${workspace.name} has no terminal.`,
    `Start one with: lmx launch ${workspace.name}:shell`,
  );
}

export interface AuthorizedTerminal {
  terminal: TerminalHandle;
  policy: TerminalPolicy;
}

export async function terminalToView(
  call: Call,
  ref: TargetRef,
  intent: Intent,
): Promise<AuthorizedTerminal> {
  const found = await resolveTarget(call, ref, 'its session');
  const terminal = activeTerminal(found);
  requireReachable(call, terminal);
  return { terminal, policy: await policyFor(call, terminal, found.workspace.root, intent) };
}

/** For writing and leasing: a bare workspace must have exactly one terminal. */
export async function terminalToChange(
  call: Call,
  ref: TargetRef,
  intent: Intent = 'change',
): Promise<AuthorizedTerminal> {
  const found = await resolveTarget(call, ref, 'its session');
  const { workspace } = found;
  if (!found.terminal && workspace.terminals.length > 1) {
    throw new LeasemuxError(
      'ambiguous_target',
      `${workspace.name} has ${workspace.terminals.length} terminals.`,
      `Name one of: ${someOf(addresses(workspace))}`,
    );
  }
  const terminal = activeTerminal(found);
  call.note({ terminal: terminal.address });
  requireReachable(call, terminal);
  if (intent === 'change') await awaitStartupCommands(call, terminal);
  return { terminal, policy: await policyFor(call, terminal, workspace.root, intent) };
}
