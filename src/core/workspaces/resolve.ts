import type { Call, Context } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { didYouMean } from '../format/suggest.js';
import { shellWord } from '../format/text.js';
import { isWithin } from '../system/files.js';
import { ownedByAnotherProcess } from '../terminals/backends/foreign-pty.js';
import { headlessProcesses } from '../terminals/backends/pty-processes.js';
import { TmuxTerminal } from '../terminals/backends/tmux.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { awaitStartupCommands } from '../terminals/input/readiness.js';
import { type Intent, policyFor, type TerminalPolicy } from '../terminals/policy.js';
import { enclosingSocket } from '../tmux/socket.js';
import { isProjectWorkspace } from './identity.js';
import { type WorkspaceHandle, type Inventory, loadInventory } from './inventory.js';
import { findProject, realDirectory } from './root.js';
import { agentTerminalName, keyInScope, requireInScope } from './scope.js';
import { parseTarget } from './target.js';

export interface TargetRef {
  target: string;
  /** The tmux server instance in which the caller saw the target. Pane ids are reused after a restart. */
  instance?: string;
  /** If set, the target names a declared terminal, and resolves to the caller's own copy for this session. */
  session?: string;
}

export interface ResolvedTarget {
  inventory: Inventory;
  workspace: WorkspaceHandle;
  /** Undefined if the target is the whole workspace. */
  terminal?: TerminalHandle;
}

/** How much of the inventory to load. The cost of one session does not grow with the size of the server. */
type LookupScope = 'server' | 'session';

const LAUNCH_HINT = 'Launch it first, or list your terminals.';

const addresses = ({ terminals }: WorkspaceHandle) => terminals.map(({ address }) => address);
const shortList = (names: string[]) => names.slice(0, 8).join(', ') + (names.length > 8 ? ', …' : '');

/** The workspace of the pane in which this process runs. */
export function callersWorkspace(
  { env, tmux }: Context,
  workspaces: WorkspaceHandle[],
): WorkspaceHandle | undefined {
  if (enclosingSocket(env) !== tmux.socket.path) return undefined;
  return workspaces.find(({ terminals }) => terminals.some(({ paneId }) => paneId === env.TMUX_PANE));
}

/** Of the workspaces in one root: the caller's, or else the root's own. Between projects we do not guess. */
function chooseInRoot(context: Context, candidates: WorkspaceHandle[]): WorkspaceHandle | undefined {
  if (candidates.length <= 1) return candidates[0];
  const chosen = callersWorkspace(context, candidates) ?? candidates.find((one) => !isProjectWorkspace(one));
  if (chosen) return chosen;
  throw new LeasemuxError(
    'ambiguous_target',
    `This directory has ${candidates.length} workspaces.`,
    `Name one in the target: ${shortList(candidates.map(({ name }) => name))}`,
  );
}

function currentWorkspace(context: Context, workspaces: WorkspaceHandle[]): WorkspaceHandle {
  const { cwd, paths, scope } = context;
  const directory = realDirectory('.', { cwd, home: paths.home });
  const project = findProject(directory, paths.home);
  // A subdirectory of the project counts, since it may be open with --exact. A workspace above the project
  // does not.
  const coversDirectory = (root: string) =>
    isWithin(root, directory) &&
    (project ? isWithin(project, root) : root === directory || !isWithin(root, paths.home));
  const nearestFirst = workspaces
    .filter(({ key, root }) => root !== null && (scope ? key === keyInScope(scope) : coversDirectory(root)))
    .sort((a, b) => (b.root?.length ?? 0) - (a.root?.length ?? 0));
  const nearest = chooseInRoot(
    context,
    nearestFirst.filter(({ root }) => root === nearestFirst[0]?.root),
  );
  if (nearest) return nearest;
  throw new LeasemuxError(
    'not_found',
    `${project ?? directory} is not open as a workspace.`,
    scope ? LAUNCH_HINT : 'Run: lmx open -d',
  );
}

/** A null name means the current directory's workspace. */
export function findWorkspace(
  context: Context,
  { workspaces }: Inventory,
  name: string | null,
): WorkspaceHandle {
  if (name === null) return currentWorkspace(context, workspaces);
  const workspace =
    workspaces.find((candidate) => candidate.name === name) ??
    workspaces.find((candidate) => candidate.recordedName === name);
  if (workspace) return workspace;
  const sameNamedTerminal = workspaces
    .flatMap(({ terminals }) => terminals)
    .find((candidate) => candidate.name === name);
  const suggestion = sameNamedTerminal
    ? `Did you mean ${sameNamedTerminal.address}? `
    : didYouMean(
        name,
        workspaces.map((candidate) => candidate.name),
      );
  throw new LeasemuxError(
    'not_found',
    `There is no workspace named "${name}".`,
    `${suggestion}List them with: lmx ls`,
  );
}

export function requireRunning({ running, name, key, root }: WorkspaceHandle): void {
  if (running) return;
  const which = isProjectWorkspace({ key, root }) ? `--workspace ${shellWord(name)}` : shellWord(root ?? '');
  throw new LeasemuxError(
    'not_found',
    `${name} has stopped.`,
    `Reopen it, or use lmx restore to reopen all stopped workspaces. Run: lmx open ${which}`,
  );
}

/** Matches a terminal's name or pane id. A window name is only a label, and never matches. */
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
    `Specify one of: ${shortList(matches.map(({ address }) => address))}`,
  );
}

export function checkInstance({ snapshot }: Inventory, { target, instance }: TargetRef): void {
  if (instance === undefined || instance === snapshot.instance) return;
  throw new LeasemuxError(
    'instance_mismatch',
    `tmux has restarted since ${target} was listed.`,
    'Nothing was done. List the terminals again and retry.',
  );
}

async function locate(call: Call, ref: TargetRef, lookupScope: LookupScope): Promise<ResolvedTarget> {
  const target = parseTarget(ref.target);
  const sessionName = lookupScope === 'session' && target.kind !== 'pane' ? target.workspace : null;
  const inventory = await loadInventory(call, { sessionName });
  checkInstance(inventory, ref);
  if (target.kind === 'pane') {
    for (const workspace of inventory.workspaces) {
      const terminal = terminalNamed(workspace, target.paneId);
      if (terminal) return { inventory, workspace, terminal };
    }
    throw new LeasemuxError('not_found', `There is no pane ${ref.target}.`, 'Run: lmx ls');
  }
  const workspace = findWorkspace(call, inventory, target.workspace);
  if (target.kind === 'workspace') return { inventory, workspace };
  requireRunning(workspace);
  const { session } = ref;
  const terminal = terminalNamed(
    workspace,
    session === undefined ? target.terminal : agentTerminalName(call.actor, target.terminal, session),
  );
  if (terminal) return { inventory, workspace, terminal };
  const wanted = `"${target.terminal}"${session === undefined ? '' : ` with the session "${session}"`}`;
  const others = `${didYouMean(`${workspace.name}:${target.terminal}`, addresses(workspace))}Its terminals: ${shortList(addresses(workspace))}`;
  throw new LeasemuxError(
    'not_found',
    `${workspace.name} has no terminal named ${wanted}.`,
    call.scope ? LAUNCH_HINT : others,
  );
}

export async function resolveTarget(
  call: Call,
  ref: TargetRef,
  lookupScope: LookupScope = 'server',
): Promise<ResolvedTarget> {
  const resolved = await locate(call, ref, lookupScope);
  for (const terminal of resolved.terminal ? [resolved.terminal] : resolved.workspace.terminals)
    requireInScope(call, resolved.workspace, terminal);
  return resolved;
}

/** Throws for a headless terminal that belongs to another process. */
export function requireReachable(context: Context, { record, address }: TerminalHandle): void {
  if (record?.headless && !headlessProcesses(context).has(record.id)) throw ownedByAnotherProcess(address);
}

/** For reading: a bare workspace means its active terminal. */
export function activeTerminal({ workspace, terminal }: ResolvedTarget): TerminalHandle {
  requireRunning(workspace);
  const chosen = terminal ?? workspace.terminals.find(({ active }) => active) ?? workspace.terminals[0];
  if (chosen) return chosen;
  throw new LeasemuxError(
    'not_found',
    `${workspace.name} has no terminal.`,
    `Run: lmx launch ${workspace.name}:shell`,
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
  const resolved = await resolveTarget(call, ref, 'session');
  const terminal = activeTerminal(resolved);
  requireReachable(call, terminal);
  return { terminal, policy: await policyFor(call, terminal, resolved.workspace.root, intent) };
}

/** For writing and leasing: a bare workspace must have exactly one terminal. */
export async function terminalToChange(
  call: Call,
  ref: TargetRef,
  intent: Intent = 'change',
): Promise<AuthorizedTerminal> {
  const resolved = await resolveTarget(call, ref, 'session');
  const { workspace } = resolved;
  if (!resolved.terminal && workspace.terminals.length > 1) {
    throw new LeasemuxError(
      'ambiguous_target',
      `${workspace.name} has ${workspace.terminals.length} terminals.`,
      `Specify one of: ${shortList(addresses(workspace))}`,
    );
  }
  const terminal = activeTerminal(resolved);
  call.note({ terminal: terminal.address });
  requireReachable(call, terminal);
  if (intent === 'change') await awaitStartupCommands(call, terminal);
  return { terminal, policy: await policyFor(call, terminal, workspace.root, intent) };
}
