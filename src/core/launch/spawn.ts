// Creates the pane or headless process of one terminal. It is reserved for the caller until it has started.
import type { Call } from '../context.js';
import { asFailure, LeasemuxError } from '../errors.js';
import { changeLease } from '../leases/changes.js';
import { nextFence } from '../leases/fences.js';
import { neverLeased, toStamp } from '../leases/lease-state.js';
import { reservation } from '../leases/transitions.js';
import { addTerminalRecord, removeTerminalRecord } from '../store/terminal-records.js';
import { ownIdentity } from '../system/identity.js';
import { TmuxTerminal } from '../terminals/backends/tmux.js';
import { foldersOf, removeFolders } from '../terminals/folders.js';
import { terminalGone, type TerminalHandle } from '../terminals/handle.js';
import { kill, removeTerminalData } from '../terminals/kill.js';
import { PinnedTmux } from '../tmux/pinned.js';
import { createWindow, type PaneSpec, respawnPane } from '../tmux/spawn.js';
import { type Inventory, loadInventory, type WorkspaceHandle } from '../workspaces/inventory.js';
import { startHeadless } from './headless.js';
import type { StartCommand } from './prepare.js';
import { type LeaseTerms, RESERVATION_MS } from './startup.js';
import type { TerminalPlan } from './terminal-plan.js';

interface SpawnOptions {
  /** Becomes the id of the terminal's record. */
  token: string;
  command: StartCommand;
  /** Whether the pane's border shows its lease holder. */
  bordered: boolean;
  /** An exited terminal to replace. */
  replaces?: TerminalHandle;
}

export const pinnedTmuxOf = ({ tmux }: Call, { instance }: WorkspaceHandle) =>
  new PinnedTmux(tmux, instance ?? '');

/** Finds `workspace` in a newer inventory. Throws if its session has closed. */
export function currentStateOf(workspace: WorkspaceHandle, { workspaces }: Inventory): WorkspaceHandle {
  const { instance, sessionId, key } = workspace;
  if (sessionId === null) return workspaces.find((one) => one.key === key) ?? { ...workspace, terminals: [] };
  const found = workspaces.find((one) => one.instance === instance && one.sessionId === sessionId);
  if (!found) throw terminalGone(workspace.name);
  return found;
}

export async function spawnReserved(
  call: Call,
  workspace: WorkspaceHandle,
  plan: TerminalPlan,
  { token, command, bordered, replaces }: SpawnOptions,
): Promise<TerminalHandle> {
  const isHeadless = call.backend === 'pty';
  const terms = { ttl: RESERVATION_MS, process: ownIdentity() };
  const folders = foldersOf(call, token, isHeadless);
  if (replaces) await changeLease(call, replaces, { kind: 'reserve', token, ...terms });
  if (replaces && isHeadless) await kill(call, [replaces], () => replaces.remove(), token);

  const spec: PaneSpec = {
    name: plan.name,
    record: token,
    cwd: plan.cwd,
    size: plan.size,
    ...command,
    remainOnExit: true,
    bordered,
  };
  const savedWorkspace = { name: workspace.name, key: workspace.key ?? '', root: workspace.root ?? '' };
  // The record is written first, so that a crash cannot leave a terminal without one.
  addTerminalRecord(call.store, {
    ...plan.record,
    id: token,
    createdAt: Date.now(),
    owner: call.actor,
    ...(isHeadless && { headless: { workspace: savedWorkspace, name: plan.name, host: terms.process } }),
  });

  const error = await spawnOnBackend(call, workspace, spec, terms, replaces);
  const terminal = currentStateOf(workspace, await loadInventory(call)).terminals.find(
    ({ record }) => record?.id === token,
  );
  if (terminal && (!isHeadless || !error)) {
    if (replaces) removeTerminalData(call, replaces);
    return terminal;
  }
  removeTerminalRecord(call.store, token);
  removeFolders(folders);
  if (replaces && !isHeadless) await changeLease(call, replaces, { kind: 'activate', token, keep: null });
  throw new LeasemuxError(
    'launch_failed',
    `Could not start ${workspace.name}:${plan.name}: ${error ?? 'it closed immediately'}.`,
    'To see the current terminals, run: lmx ls',
  );
}

/** Returns an error message, or null on success. */
async function spawnOnBackend(
  call: Call,
  workspace: WorkspaceHandle,
  spec: PaneSpec,
  terms: LeaseTerms,
  replaces?: TerminalHandle,
): Promise<string | null> {
  const tmux = pinnedTmuxOf(call, workspace);
  if (replaces instanceof TmuxTerminal) return (await respawnPane(tmux, replaces.snapshot, spec)).error;
  const fence = nextFence(call.store, neverLeased);
  const grant = reservation(call.actor, spec.record, terms, Date.now());
  if (call.backend === 'pty') {
    return startHeadless(call, spec, { fence, grant }).then(
      () => null,
      (error: unknown) => asFailure(error).message,
    );
  }
  const lease = { stamp: toStamp(fence, grant), locks: false };
  return (await createWindow(tmux, workspace.sessionId ?? '', spec, lease)).error;
}
