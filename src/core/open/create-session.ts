import type { Call } from '../context.js';
import { asFailure, isFailure, LeasemuxError } from '../errors.js';
import { environmentForSession } from '../launch/environment.js';
import { openLock } from '../launch/locks.js';
import { withLock } from '../store/queues.js';
import { recordOpened } from '../store/workspace-records.js';
import { isDirectory } from '../system/files.js';
import { isRestorePending, stopKeepingAlive, unlessRestorePending } from '../tmux/resurrect.js';
import { type Created, createSession } from '../tmux/spawn.js';
import type { Command } from '../tmux/syntax.js';
import { removeClosedTerminalData } from '../workspaces/closed-terminals.js';
import { candidateNames, safeName, type WorkspaceIdentity } from '../workspaces/identity.js';
import {
  type WorkspaceHandle,
  loadInventory,
  type Inventory,
  workspaceWithSession,
} from '../workspaces/inventory.js';
import { LayoutBuilder } from './layout/build.js';
import { checkDirectories, checkSize, plainPlan, type SessionPlan } from './layout/plan.js';
import { creationFailed, rollBack } from './layout/roll-back.js';
import { withRootLock } from './layout/root-lock.js';
import { runScript } from './layout/scripts.js';
import { sendStartupCommands } from './layout/startup-commands.js';
import { withWorkspaceVariables } from './layout/variables.js';
import { waitForResurrect } from './resurrect/wait.js';

export interface EnsuredSession {
  outcome: 'created' | 'reopened';
  workspace: WorkspaceHandle;
  warnings: string[];
}

export interface SessionOptions {
  /** Leave out the project's variables. */
  plain?: boolean;
  /** List no other workspace's panes, and so skip the cleanup. For a caller that opens many. */
  listsOnlyOwn?: boolean;
}

/** Finds the workspace's session, or creates it. `loadPlan` is called only to create it; null means one plain shell. */
export async function ensureSession(
  call: Call,
  identity: WorkspaceIdentity,
  loadPlan: () => Promise<SessionPlan | null>,
  { plain, listsOnlyOwn }: SessionOptions = {},
): Promise<EnsuredSession> {
  const { key, root } = identity;
  return withRootLock(call, identity, async (): Promise<EnsuredSession> => {
    const before = await loadInventory(call, listsOnlyOwn ? { workspaceKey: key } : {});
    const running = workspaceWithSession(before, key);
    if (running) {
      recordOpened(call.store, { key, root, name: running.recordedName ?? running.name });
      return { outcome: 'reopened', workspace: running, warnings: [] };
    }
    const loaded = await loadPlan();
    const layout = loaded?.windows.length ? loaded : { ...loaded, ...plainPlan(root) };
    const plan = plain ? layout : await withWorkspaceVariables(call, identity, layout);
    checkSize(plan);
    const warnings = [...(plan.warnings ?? []), ...(await runScript(call, identity, plan.script))];
    // Checked after the script, which may create the directories.
    checkDirectories(plan.windows);
    if (!listsOnlyOwn) removeClosedTerminalData(call, before);
    const result = await adoptOrBuild(call, identity, plan, plan.script ? undefined : before);
    return { ...result, warnings: [...warnings, ...result.warnings] };
  });
}

/** The new server is about to restore sessions with tmux-continuum, so no session was created. */
class RestorePending extends Error {}

/** Reuses the copy of the session that tmux-resurrect has restored, or is about to. Otherwise builds the session. */
async function adoptOrBuild(
  call: Call,
  identity: WorkspaceIdentity,
  plan: SessionPlan,
  recent: Inventory | undefined,
): Promise<EnsuredSession> {
  let server = await waitForResurrect(call);
  let isKeptAlive = server?.keptAlive;
  try {
    if (!server?.sessions.length) {
      try {
        return await buildSession(call, identity, plan, recent, unlessRestorePending);
      } catch (error) {
        if (!(error instanceof RestorePending)) throw error;
      }
      isKeptAlive = true;
      server = await waitForResurrect(call);
    }
    if (server && plan.restores) {
      const { adoptCopy } = await import('./resurrect/adopt.js');
      const adopted = await adoptCopy(call, server, plan, plan.restores);
      if (adopted) return { outcome: 'created', ...adopted };
    }
    return await buildSession(call, identity, plan, recent);
  } finally {
    if (isKeptAlive) await stopKeepingAlive(call.tmux);
  }
}

export function freeNames(
  { workspaces, records }: Inventory,
  root: string,
  key: string,
  wanted?: string,
): string[] {
  const taken = new Set([
    ...workspaces
      .filter((workspace) => workspace.running && workspace.key !== key)
      .flatMap(({ name, recordedName }) => [name, recordedName]),
    ...records
      .filter((record) => record.key !== key && isDirectory(record.root))
      // A project can take the name of a closed workspace in its own root.
      .filter((record) => !record.closed || record.root !== root)
      .map(({ name }) => name),
  ]);
  const previous = records.filter((record) => record.key === key).map(({ name }) => name);
  const candidates = candidateNames(safeName(wanted ?? '', root), key);
  return [...new Set([...previous, ...candidates])].filter((name) => !taken.has(name));
}

interface NewSession {
  name: string;
  first: Created;
  error: string | null;
}

/** Creates the tagged session and its first pane, under the first free name. */
async function createWithFirstPane(
  call: Call,
  { key, root }: WorkspaceIdentity,
  plan: SessionPlan,
  builder: LayoutBuilder,
  recent: Inventory | undefined,
  preconditions: readonly Command[],
): Promise<NewSession | WorkspaceHandle> {
  const [window] = plan.windows;
  const [pane] = window?.panes ?? [];
  if (!window || !pane) throw creationFailed(root, 'its first window has no pane');
  const environment = await environmentForSession(call, Object.keys(plan.variables ?? {}));
  const spec = builder.prepare(pane);

  let inventory = recent ?? (await loadInventory(call));
  for (const name of freeNames(inventory, root, key, plan.name)) {
    // An `open` that uses another state directory does not share our lock.
    if (workspaceWithSession(inventory, key)) break;
    const session = { name, key, root, environment, windowName: window.name, preconditions };
    const { created, error, instance, windows } = await createSession(call.tmux, session, spec);
    if (created) {
      if (instance) builder.pinTo(instance);
      builder.created.set(pane, created);
      if (Object.keys(plan.options ?? {}).length === 0) builder.initialWindows = windows;
      return { name, first: created, error };
    }
    if (!error?.includes('duplicate session')) {
      builder.discard();
      throw isRestorePending(error) ? new RestorePending() : creationFailed(root, String(error));
    }
    inventory = await loadInventory(call);
  }
  builder.discard();
  const workspace = workspaceWithSession(inventory, key);
  if (workspace) return workspace;
  throw new LeasemuxError(
    'session_conflict',
    `Every name for ${root} is taken by another session.`,
    'Rename or close one of them.',
  );
}

async function buildSession(
  call: Call,
  identity: WorkspaceIdentity,
  plan: SessionPlan,
  recent: Inventory | undefined,
  preconditions: readonly Command[] = [],
): Promise<EnsuredSession> {
  const builder = new LayoutBuilder(call);
  // One lock for all roots, because two roots may want the same name. Nothing slow happens under it.
  const session = await withLock(call, openLock(call), (waited) =>
    createWithFirstPane(call, identity, plan, builder, waited ? undefined : recent, preconditions),
  );
  if (!('first' in session)) return { outcome: 'reopened', workspace: session, warnings: [] };
  const { workspace, warnings } = await completeSession(call, identity, plan, builder, session);
  // Do this under the root's lock, or the next `open` would mistake this build for an interrupted one.
  const commandWarnings = await sendStartupCommands(call, workspace, builder);
  return { outcome: 'created', workspace, warnings: [...warnings, ...commandWarnings] };
}

/** Builds the session's layout, verifies it and records it. Rolls back on failure. */
async function completeSession(
  call: Call,
  identity: WorkspaceIdentity,
  plan: SessionPlan,
  builder: LayoutBuilder,
  { name, first, error }: NewSession,
): Promise<Omit<EnsuredSession, 'outcome'>> {
  try {
    if (error) throw new Error(error);
    const warnings = await builder.completeSession(first, plan);
    const workspace = await builder.loadWorkspace(first.sessionId);
    if (!workspace) throw new Error('its shell exited immediately');
    if (workspace.key !== identity.key) throw new Error('its session lost the workspace key');
    recordOpened(call.store, { ...identity, name });
    return { workspace, warnings };
  } catch (cause) {
    // The server has exited, so there is no session to roll back.
    if (isFailure(cause, 'instance_mismatch')) throw cause;
    throw await rollBack(call, first, builder, creationFailed(identity.root, asFailure(cause).message));
  }
}
