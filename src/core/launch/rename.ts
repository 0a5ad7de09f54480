// Renames a terminal or a workspace. Leases, queues and notes are keyed by ids, so they follow by themselves.
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { shellWord } from '../format/text.js';
import { moveApprovalRequests } from '../store/approval-records.js';
import { withLock } from '../store/queues.js';
import { moveRecorded } from '../store/recorded-statuses.js';
import { recordRenamed } from '../store/workspace-records.js';
import { TmuxTerminal } from '../terminals/backends/tmux.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { describeTerminal, statusesOf } from '../terminals/status/status.js';
import { type KeptActors, renameSession, renameTerminal } from '../tmux/names.js';
import type { Terminal, Workspace } from '../types.js';
import { actorOfPane } from '../workspaces/actor-name.js';
import { describeWorkspace } from '../workspaces/describe.js';
import { safeName } from '../workspaces/identity.js';
import type { WorkspaceHandle } from '../workspaces/inventory.js';
import { type ResolvedTarget, resolveTarget, type TargetRef } from '../workspaces/resolve.js';
import { saveBestEffort } from '../workspaces/save-best-effort.js';
import { saveAndInstallHooks } from '../workspaces/save.js';
import { parseTarget } from '../workspaces/target.js';
import { checkTerminalName } from './plan.js';
import { pinnedTmuxOf } from './spawn.js';
import { launchLock, openLock } from './locks.js';

export type RenameResult = { terminal: Terminal } | { workspace: Workspace };

const nameTaken = (message: string) => new LeasemuxError('session_conflict', message, 'Choose another name.');

/** An agent's leases and terminals are under its name, which is the address that it started with. */
async function actorsToKeep(call: Call, terminals: readonly TerminalHandle[]): Promise<KeptActors> {
  const actors = new Map<string, string>();
  for (const [terminal, { agent }] of await statusesOf(call, terminals)) {
    const launchedAs = terminal.record?.codingAgent?.actor;
    if (terminal instanceof TmuxTerminal && (agent || launchedAs))
      actors.set(terminal.paneId, launchedAs ?? (await actorOfPane(call, terminal.pane)));
  }
  return actors;
}

function updateAddresses({ store }: Call, before: WorkspaceHandle, after: WorkspaceHandle): void {
  store.transaction(() => {
    for (const { id, address } of after.terminals) {
      const old = before.terminals.find((terminal) => terminal.id === id)?.address;
      if (old === undefined || old === address) continue;
      moveApprovalRequests(store, old, address);
      moveRecorded(store, id, address);
    }
  });
}

function requireRenamable(terminal: TerminalHandle): asserts terminal is TmuxTerminal {
  const { address, record, lease } = terminal;
  if (!(terminal instanceof TmuxTerminal) || record?.session !== undefined)
    throw new LeasemuxError(
      'not_allowed',
      `${address} belongs to ${record?.owner ?? 'an agent'}, which finds it by this name.`,
      'Leave its name, or launch a terminal of your own.',
    );
  if (record?.standsFor || record?.unfinished || lease.grant?.state === 'reserved')
    throw new LeasemuxError(
      'terminal_starting',
      `${address} has not finished starting.`,
      'Try again in a moment. If its restore was interrupted, run: lmx restore',
    );
}

async function setTerminalName(
  call: Call,
  workspace: WorkspaceHandle,
  terminal: TerminalHandle,
  name: string,
) {
  requireRenamable(terminal);
  const hasName = (other: TerminalHandle) =>
    (other instanceof TmuxTerminal ? other.pane.name : other.name) === name ||
    other.record?.standsFor?.name === name;
  if (workspace.terminals.some((other) => other !== terminal && hasName(other)))
    throw nameTaken(`${workspace.name} already has a terminal named "${name}".`);
  const actors = await actorsToKeep(call, [terminal]);
  await renameTerminal(pinnedTmuxOf(call, workspace), terminal.pane, name, actors);
}

function checkWorkspaceName(name: string): void {
  const safe = safeName(name, '');
  if (safe === name) return;
  throw new LeasemuxError(
    'bad_input',
    `"${name}" is not a valid workspace name.`,
    `Use up to 40 letters, digits, _ and -${safe && `, such as ${shellWord(safe)}`}`,
  );
}

async function setWorkspaceName(call: Call, { inventory, workspace }: ResolvedTarget, name: string) {
  const other = inventory.workspaces.find(
    (one) => one !== workspace && (one.name === name || one.recordedName === name),
  );
  if (other) throw nameTaken(`The workspace ${other.name} already has the name "${name}".`);
  if (workspace.running && !workspace.sessionId)
    throw new LeasemuxError(
      'not_allowed',
      `${workspace.name} has only headless terminals, which belong to another process.`,
      'Rename it after they have ended.',
    );
  if (workspace.sessionId) {
    const actors = await actorsToKeep(call, workspace.terminals);
    await renameSession(pinnedTmuxOf(call, workspace), workspace.sessionId, name, actors);
  }
  if (workspace.key) recordRenamed(call.store, workspace.key, name);
}

export async function rename(
  call: Call,
  { name, ...ref }: TargetRef & { name: string },
): Promise<RenameResult> {
  const isWorkspace = parseTarget(ref.target).kind === 'workspace';
  (isWorkspace ? checkWorkspaceName : checkTerminalName)(name);
  const lock = isWorkspace ? openLock(call) : launchLock(call);
  const { workspace, terminal } = await withLock(call, lock, async () => {
    const before = await resolveTarget(call, ref);
    call.note({ terminal: before.terminal?.address ?? before.workspace.name, detail: `to ${name}` });
    if (before.terminal) await setTerminalName(call, before.workspace, before.terminal, name);
    else await setWorkspaceName(call, before, name);
    const target = before.terminal ? `${before.workspace.name}:${name}` : name;
    const after = await resolveTarget(call, { target });
    updateAddresses(call, before.workspace, after.workspace);
    return after;
  });
  if (workspace.managed && workspace.running) await saveBestEffort(saveAndInstallHooks(call));
  return terminal
    ? { terminal: await describeTerminal(call, terminal) }
    : { workspace: await describeWorkspace(call, workspace) };
}
