import { trustedProject } from '../config/project.js';
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { appendEvent } from '../store/journal.js';
import { type SavedWorkspace, savedWorkspaces, saveWorkspace } from '../store/saved-workspaces.js';
import { workspaceRecords } from '../store/workspace-records.js';
import { workspaceKey } from '../workspaces/identity.js';
import { checkedPlan } from './layout/check.js';
import type { SessionPlan } from './layout/plan.js';
import { forgetOwnRun, forgetRun } from './layout/script-runs.js';
import { isUnfinished } from './layout/unfinished.js';
import { freeNames, ensureSession } from './create-session.js';
import { saveAndInstallHooks, saveAll, saveWindows } from '../workspaces/save.js';
import { type WorkspaceHandle, stoppedWorkspace, loadInventory } from '../workspaces/inventory.js';

export interface OpenedWorkspace {
  outcome: 'created' | 'reopened' | 'restored';
  workspace: WorkspaceHandle;
  warnings: string[];
  /** It was running already, but this call finished its layout. */
  finished?: boolean;
}

const savedAs = ({ store }: Call, key: string) => savedWorkspaces(store).find((saved) => saved.key === key);

async function restorable(
  call: Call,
  key: string,
  evenIfClosed: boolean,
): Promise<SavedWorkspace | undefined> {
  if (!savedAs(call, key) || evenIfClosed) return savedAs(call, key);
  // It may have been closed on purpose a moment ago, before tmux's hook has said so.
  await saveAll(call, { forgets: true });
  return workspaceRecords(call.store).some((record) => record.key === key && !record.closed)
    ? savedAs(call, key)
    : undefined;
}

/** For a restore that cannot be finished, because its panes do not say which they are. */
export function cutOffWarning(call: Call, { key, name, sessionId, terminals }: WorkspaceHandle): string[] {
  if (!sessionId || !savedAs(call, key ?? '')?.restoring || terminals.some(isUnfinished)) return [];
  return [
    `The restore of ${name} was cut off, so it is not being saved. Close its session in tmux and restore again, or keep it as it is with: lmx save`,
  ];
}

async function planToRestore(call: Call, root: string, saved: SavedWorkspace): Promise<SessionPlan> {
  saveWorkspace(call.store, { ...saved, restoring: true });
  const plan = await (await import('./restore/plan.js')).planRestore(call, root, saved);
  const windows = plan.windows.map((window, at) => ({
    ...window,
    panes: window.panes.map((pane, workspace) => ({ ...pane, position: `${at}.${workspace}` })),
  }));
  return { ...plan, windows, onBuilt: () => saveWorkspace(call.store, { ...saved, restoring: false }) };
}

/** Finds the workspace's session, or restores it as it was saved, or makes it from `planFor`. Finishes what was interrupted. */
export async function openWorkspace(
  call: Call,
  root: string,
  planFor: () => Promise<SessionPlan | null>,
  evenIfClosed = false,
): Promise<OpenedWorkspace> {
  const key = workspaceKey(root);
  let restored: SavedWorkspace | undefined;
  const planFrom = async (saved: SavedWorkspace | undefined): Promise<SessionPlan | null> => {
    restored = saved?.windows.length ? saved : undefined;
    const plan = await (restored ? planToRestore(call, root, restored) : planFor());
    return plan && checkedPlan(call, plan);
  };
  const planToFinish = async (isRestore: boolean) => {
    if (!isRestore) return planFrom(undefined);
    const saved = savedAs(call, key);
    // Otherwise `lmx save` has kept it as it is.
    return saved?.restoring ? planFrom(saved) : null;
  };

  let opened: OpenedWorkspace;
  try {
    opened = await ensureSession(call, root, async () => planFrom(await restorable(call, key, evenIfClosed)));
  } catch (error) {
    forgetOwnRun(call, root);
    throw error;
  }
  forgetRun(call, root);
  const wasInterrupted = opened.outcome === 'reopened' && opened.workspace.terminals.some(isUnfinished);
  if (wasInterrupted) {
    const { finishInterrupted } = await import('./layout/finish.js');
    opened = { outcome: 'reopened', ...(await finishInterrupted(call, root, planToFinish)) };
  }

  const hasStubs = opened.workspace.terminals.some(({ record }) => record?.standsFor);
  if (opened.outcome === 'reopened' && !wasInterrupted && !hasStubs)
    return { ...opened, warnings: cutOffWarning(call, opened.workspace) };
  if (!restored && !hasStubs) {
    if (!wasInterrupted || !savedAs(call, key)?.restoring) saveWindows(call, opened.workspace);
    return opened;
  }
  const warnings = hasStubs
    ? await (await import('./restore/placeholders.js')).relaunchAll(call, opened.workspace)
    : [];
  const found = (await saveAndInstallHooks(call)).find((one) => one.key === key);
  if (restored && !found)
    throw new LeasemuxError(
      'workspace_unavailable',
      `${opened.workspace.name} closed while it was restored.`,
      'Restore it again.',
    );
  const workspace = found ?? opened.workspace;
  return {
    outcome: restored ? 'restored' : opened.outcome,
    workspace,
    warnings: [...opened.warnings, ...warnings],
  };
}

/** An agent's workspace, opened when first needed. The headless backend has no session to open. */
export async function workspaceForAgent(call: Call, root: string): Promise<WorkspaceHandle> {
  const key = workspaceKey(root);
  const seen = await loadInventory(call);
  const found = seen.workspaces.find((one) => one.key === key && (one.sessionId || call.backend === 'pty'));
  if (found) return found;
  if (call.backend === 'pty')
    return stoppedWorkspace({ key, root, name: freeNames(seen, root, key)[0] ?? key });
  // No layout: its commands would run outside the agent's sandbox, on files that the agent can change.
  const { workspace, outcome } = await openWorkspace(call, root, () =>
    trustedProject(call, root).then(() => null),
  );
  appendEvent(call.store, {
    actor: call.actor,
    action: 'open',
    terminal: workspace.name,
    outcome,
    fence: null,
  });
  return workspace;
}
