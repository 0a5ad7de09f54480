import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { type SavedWorkspace, savedWorkspaces, saveWorkspace } from '../store/saved-workspaces.js';
import { workspaceRecords } from '../store/workspace-records.js';
import type { WorkspaceIdentity } from '../workspaces/identity.js';
import type { WorkspaceHandle } from '../workspaces/inventory.js';
import { saveAndInstallHooks, saveAll, saveWindows } from '../workspaces/save.js';
import { ensureSession, type SessionOptions } from './create-session.js';
import { checkedPlan } from './layout/check.js';
import type { SessionPlan } from './layout/plan.js';
import { removeOwnRun, removeRun } from './layout/script-runs.js';
import { isUnfinished } from './layout/unfinished.js';

export interface OpenedWorkspace {
  outcome: 'created' | 'reopened' | 'restored';
  workspace: WorkspaceHandle;
  warnings: string[];
  /** The workspace was already running, but this call completed its interrupted layout. */
  finished?: boolean;
}

const findSaved = ({ store }: Call, key: string) => savedWorkspaces(store, key)[0];

async function findRestorable(
  call: Call,
  key: string,
  includeClosed: boolean,
): Promise<SavedWorkspace | undefined> {
  if (!findSaved(call, key) || includeClosed) return findSaved(call, key);
  // It may have just been closed on purpose, and tmux's hook may not have recorded that yet.
  await saveAll(call, { marksClosed: true, onlyKey: key });
  return workspaceRecords(call.store).some((record) => record.key === key && !record.closed)
    ? findSaved(call, key)
    : undefined;
}

/** Warns about an interrupted restore that cannot be resumed, because its panes do not record their positions. */
export function interruptedRestoreWarning(
  call: Call,
  { key, name, sessionId, terminals }: WorkspaceHandle,
): string[] {
  if (!sessionId || !findSaved(call, key ?? '')?.restoring || terminals.some(isUnfinished)) return [];
  return [
    `The restore of ${name} was interrupted, so it is not being saved. Close its session in tmux and restore again. To keep it as it is, run: lmx save`,
  ];
}

async function planToRestore(call: Call, root: string, saved: SavedWorkspace): Promise<SessionPlan> {
  saveWorkspace(call.store, { ...saved, restoring: true });
  const plan = await (await import('./restore/plan.js')).planRestore(call, root, saved);
  const windows = plan.windows.map((window, windowIndex) => ({
    ...window,
    panes: window.panes.map((pane, paneIndex) => ({ ...pane, position: `${windowIndex}.${paneIndex}` })),
  }));
  return { ...plan, windows, onBuilt: () => saveWorkspace(call.store, { ...saved, restoring: false }) };
}

/**
 * Finds the workspace's session, restores it from its saved state, or creates it from `loadPlan`, in that order. Also
 * resumes an interrupted open or restore.
 */
export async function openWorkspace(
  call: Call,
  identity: WorkspaceIdentity,
  loadPlan: () => Promise<SessionPlan | null>,
  { includeClosed = false, ...options }: SessionOptions & { includeClosed?: boolean } = {},
): Promise<OpenedWorkspace> {
  const { key, root } = identity;
  let restored: SavedWorkspace | undefined;
  const planFrom = async (saved: SavedWorkspace | undefined): Promise<SessionPlan | null> => {
    restored = saved?.windows.length ? saved : undefined;
    const plan = await (restored ? planToRestore(call, root, restored) : loadPlan());
    return plan && checkedPlan(call, plan);
  };
  const planToFinish = async (isRestore: boolean) => {
    if (!isRestore) return planFrom(undefined);
    const saved = findSaved(call, key);
    // If `restoring` was cleared, the user ran `lmx save` to keep the workspace as it is.
    return saved?.restoring ? planFrom(saved) : null;
  };

  let opened: OpenedWorkspace;
  try {
    opened = await ensureSession(
      call,
      identity,
      async () => planFrom(await findRestorable(call, key, includeClosed)),
      options,
    );
  } catch (error) {
    removeOwnRun(call, key);
    throw error;
  }
  removeRun(call, key);
  const wasInterrupted = opened.outcome === 'reopened' && opened.workspace.terminals.some(isUnfinished);
  if (wasInterrupted) {
    const { finishInterrupted } = await import('./layout/finish.js');
    opened = { outcome: 'reopened', ...(await finishInterrupted(call, identity, planToFinish)) };
  }

  const hasPlaceholders = opened.workspace.terminals.some(({ record }) => record?.standsFor);
  if (opened.outcome === 'reopened' && !wasInterrupted && !hasPlaceholders)
    return { ...opened, warnings: interruptedRestoreWarning(call, opened.workspace) };
  if (!restored && !hasPlaceholders) {
    if (!wasInterrupted || !findSaved(call, key)?.restoring) saveWindows(call, opened.workspace);
    return opened;
  }
  const warnings = hasPlaceholders
    ? await (await import('./restore/placeholders.js')).replacePlaceholders(call, opened.workspace)
    : [];
  const found = (await saveAndInstallHooks(call, { onlyKey: key })).find((one) => one.key === key);
  if (restored && !found)
    throw new LeasemuxError(
      'workspace_unavailable',
      `${opened.workspace.name} closed while it was being restored.`,
      'Restore it again.',
    );
  const workspace = found ?? opened.workspace;
  return {
    outcome: restored ? 'restored' : opened.outcome,
    workspace,
    warnings: [...opened.warnings, ...warnings],
  };
}
