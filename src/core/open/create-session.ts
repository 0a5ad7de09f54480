import type { Call } from '../context.js';
import { asFailure, isFailure, LeasemuxError } from '../errors.js';
import { withLock } from '../store/queues.js';
import { savedWorkspaces } from '../store/saved-workspaces.js';
import { removeOldNotes } from '../store/terminal-notes.js';
import { removeRecordsExcept } from '../store/terminal-records.js';
import { recordOpened } from '../store/workspace-records.js';
import { isDirectory } from '../system/files.js';
import { foldersOf, removeFoldersExcept } from '../terminals/folders.js';
import { type Created, createSession } from '../tmux/spawn.js';
import { environmentForSession } from '../launch/environment.js';
import { candidateNames, workspaceKey, safeName } from '../workspaces/identity.js';
import { LayoutBuilder } from './layout/build.js';
import { checkDirectories, checkSize, plainPlan, type SessionPlan } from './layout/plan.js';
import { creationFailed, rollBack } from './layout/roll-back.js';
import { withRootLock } from './layout/root-lock.js';
import { runScript } from './layout/scripts.js';
import { sendStartupCommands } from './layout/startup-commands.js';
import { type WorkspaceHandle, loadInventory, type Inventory } from '../workspaces/inventory.js';

export interface EnsuredSession {
  outcome: 'created' | 'reopened';
  workspace: WorkspaceHandle;
  warnings: string[];
}

const servingPlace = ({ workspaces }: Inventory, key: string) =>
  workspaces.find((workspace) => workspace.key === key && workspace.sessionId);

/** Finds the session that serves `root`, or makes it. `planFor` is asked only then; null is one plain shell. */
export async function ensureSession(
  call: Call,
  root: string,
  planFor: () => Promise<SessionPlan | null>,
): Promise<EnsuredSession> {
  const key = workspaceKey(root);
  const build = new LayoutBuilder(call);
  return withRootLock(call, root, async (): Promise<EnsuredSession> => {
    const before = await loadInventory(call);
    const running = servingPlace(before, key);
    if (running) {
      recordOpened(call.store, { key, root, name: running.recordedName ?? running.name });
      return { outcome: 'reopened', workspace: running, warnings: [] };
    }
    const given = await planFor();
    const plan = given?.windows.length ? given : { ...given, ...plainPlan(root) };
    checkSize(plan);
    const warnings = [...(plan.warnings ?? []), ...(await runScript(call, root, plan.script))];
    // After the script, which may be what makes the directories.
    checkDirectories(plan.windows);
    forgetClosedTerminals(call, before);
    const made = await create(call, { key, root }, plan, build, plan.script ? undefined : before);
    // Under the lock, or the next opener would take this build for an interrupted one.
    const ofTyping = made.outcome === 'created' ? sendStartupCommands(call, made.workspace, build) : [];
    return { ...made, warnings: [...warnings, ...made.warnings, ...ofTyping] };
  });
}

function forgetClosedTerminals(call: Call, { workspaces }: Inventory): void {
  const living = workspaces.flatMap(({ terminals }) => terminals);
  removeRecordsExcept(
    call.store,
    living.flatMap(({ record }) => record?.id ?? []),
  );
  const saved = savedWorkspaces(call.store).flatMap(({ windows }) => windows.flatMap(({ panes }) => panes));
  const awaitingRestore = saved.flatMap(({ record }) => (record ? [foldersOf(call, record.id)] : []));
  removeOldNotes(call.store);
  removeFoldersExcept(call, [...living.map(({ folders }) => folders), ...awaitingRestore]);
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
    ...records.filter((record) => record.key !== key && isDirectory(record.root)).map(({ name }) => name),
  ]);
  const earlier = records.filter((record) => record.key === key).map(({ name }) => name);
  const candidates = candidateNames(safeName(wanted ?? '', root), key);
  return [...new Set([...earlier, ...candidates])].filter((name) => !taken.has(name));
}

interface Identity {
  key: string;
  root: string;
}

interface Begun {
  name: string;
  first: Created;
  error: string | null;
}

/** Makes the stamped session with its first pane, under the first name that is free. */
async function begin(
  call: Call,
  { key, root }: Identity,
  plan: SessionPlan,
  build: LayoutBuilder,
  recent: Inventory | undefined,
): Promise<Begun | WorkspaceHandle> {
  const [window] = plan.windows;
  const [pane] = window?.panes ?? [];
  if (!window || !pane) throw creationFailed(root, 'its first window has no pane');
  const environment = await environmentForSession(call, Object.keys(plan.variables ?? {}));
  const spec = build.prepare(pane);

  let seen = recent ?? (await loadInventory(call));
  for (const name of freeNames(seen, root, key, plan.name)) {
    // An opener with another state directory shares no lock with us.
    if (servingPlace(seen, key)) break;
    const session = { name, key, root, environment, windowName: window.name };
    const { created, error, instance } = await createSession(call.tmux, session, spec);
    if (created) {
      if (instance) build.pinTo(instance);
      build.created.set(pane, created);
      return { name, first: created, error };
    }
    if (!error?.includes('duplicate session')) {
      build.forget();
      throw creationFailed(root, String(error));
    }
    seen = await loadInventory(call);
  }
  build.forget();
  const workspace = servingPlace(seen, key);
  if (workspace) return workspace;
  throw new LeasemuxError(
    'session_conflict',
    `Every name for ${root} is taken by another session.`,
    'Rename or close one of them.',
  );
}

/** Stamps, builds, verifies, then records. */
async function create(
  call: Call,
  identity: Identity,
  plan: SessionPlan,
  build: LayoutBuilder,
  recent: Inventory | undefined,
): Promise<EnsuredSession> {
  // One lock for all roots, because two roots may want one name. Nothing slow happens under it.
  const begun = await withLock(call, `open ${call.store.server}`, (waited) =>
    begin(call, identity, plan, build, waited ? undefined : recent),
  );
  if (!('first' in begun)) return { outcome: 'reopened', workspace: begun, warnings: [] };
  const { name, first, error } = begun;
  try {
    if (error) throw new Error(error);
    const warnings = await build.completeSession(first, plan);
    const workspace = await build.placeOf(first.sessionId);
    if (!workspace) throw new Error('its shell exited at once');
    if (workspace.key !== identity.key) throw new Error('its session did not keep our stamp');
    recordOpened(call.store, { ...identity, name });
    return { outcome: 'created', workspace, warnings };
  } catch (cause) {
    // The session has gone with its server.
    if (isFailure(cause, 'instance_mismatch')) throw cause;
    throw await rollBack(call, first, build, creationFailed(identity.root, asFailure(cause).message));
  }
}
