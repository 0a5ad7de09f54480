import type { Call } from '../context.js';
import { asFailure, isFailure, LeasemuxError } from '../errors.js';
import { changeLease, waitUntil } from '../leases/changes.js';
import { nextFence } from '../leases/fences.js';
import { isAgent, neverLeased, toStamp } from '../leases/lease-state.js';
import { reservation } from '../leases/transitions.js';
import { limits } from '../limits.js';
import type { Permit } from '../profiles/approvals.js';
import { ceilingNames } from '../profiles/ceiling.js';
import { withLock } from '../store/queues.js';
import { addTerminalRecord, removeTerminalRecord, type TerminalRecord } from '../store/terminal-records.js';
import { randomHex } from '../system/digest.js';
import type { Environment } from '../system/environment.js';
import { ownIdentity } from '../system/identity.js';
import { pollFor } from '../system/waiting.js';
import { type Folders, foldersOf, removeFolders } from '../terminals/folders.js';
import { terminalGone, type TerminalHandle } from '../terminals/handle.js';
import { startHeadless } from './headless.js';
import { removeTerminalData, kill } from '../terminals/kill.js';
import { isFallbackShell, isShell, type Program, recordFieldsFor } from './program.js';
import { STARTUP_TIMEOUT_MS } from '../terminals/input/readiness.js';
import { RESERVATION_MS, type Startup, waitForStartup } from './startup.js';
import { TmuxTerminal } from '../terminals/backends/tmux.js';
import { PinnedTmux } from '../tmux/pinned.js';
import { createWindow, type PaneSpec, respawnPane, clearRemainOnExit } from '../tmux/spawn.js';
import {
  commandFor,
  type OfferedSecrets,
  offerSecrets,
  authorizeProgram,
  type StartCommand,
} from './prepare.js';
import { checkProfileUnchanged } from './profile.js';
import { terminalNamed } from '../workspaces/resolve.js';
import { type WorkspaceHandle, type Inventory, loadInventory } from '../workspaces/inventory.js';

export interface LaunchPlan {
  name: string;
  cwd: string;
  program: Program;
  /** In place of `program`, for one that must know the terminal's folders. */
  programIn?(folders: Folders): Program;
  startsAgent?: boolean;
  /** In place of the caller's. */
  environment?: Environment;
  /** What the terminal's record says beyond its owner. */
  record?: Partial<TerminalRecord>;
  keep?: Startup['keep'];
}

export interface Launched {
  outcome: 'launched' | 'already_running';
  terminal: TerminalHandle;
  warnings?: string[];
}

export const launchLock = ({ store }: Call) => `launch ${store.server}`;

const tmuxOf = ({ tmux }: Call, { instance }: WorkspaceHandle) => new PinnedTmux(tmux, instance ?? '');

/** The shell that a restore left under the name, if the plan is to start a program. */
function fallbackShellFor(plan: LaunchPlan, terminal: TerminalHandle | undefined): TmuxTerminal | undefined {
  const isInTheWay = terminal instanceof TmuxTerminal && !terminal.exited && isFallbackShell(terminal.record);
  return isInTheWay && !plan.record?.shell ? terminal : undefined;
}

/** Starts the terminal unless its program runs already. One that has exited is started again in its place. */
export async function launchTerminal(
  call: Call,
  workspace: WorkspaceHandle,
  given: LaunchPlan,
): Promise<Launched> {
  const plan = {
    ...given,
    record: {
      ...recordFieldsFor(given.program),
      ...given.record,
      cwd: given.cwd,
      ...(isAgent(call.actor) && { ceiling: ceilingNames(call), scrubbed: true }),
    },
  };
  const { profile } = plan.record;
  const named = terminalNamed(workspace, plan.name);
  // Before the lock, because a policy script or a password manager may take long.
  const starts =
    profile !== undefined && (named?.exited !== false || fallbackShellFor(plan, named) !== undefined);
  const token = randomHex(32);
  let launched: Launched;
  let mayHaveRun = false;
  let permit: Permit | undefined;
  let secrets: OfferedSecrets | undefined;
  try {
    if (starts) permit = await authorizeProgram(call, workspace, plan, profile);
    if (starts) secrets = await offerSecrets(call, profile);
    launched = await withLock(call, launchLock(call), async (): Promise<Launched> => {
      const seen = await loadInventory(call);
      const current = samePlace(seen, workspace);
      const existing = terminalNamed(current, plan.name);
      const shell = fallbackShellFor(plan, existing);
      const releaseName =
        shell && (await (await import('./fallback-shell.js')).planRelease(call, current, shell));
      const running = existing?.exited || releaseName ? undefined : existing;
      checkProfileUnchanged(call, seen.workspaces, plan.record, running);
      if (running) return { outcome: 'already_running', terminal: running };
      if (profile && !starts) throw terminalGone(`${workspace.name}:${plan.name}`);
      if (!existing) checkCapacity(call, seen);
      const program = { ...plan.program, secretsSocket: secrets?.socket };
      const record = { ...plan.record, secretsCheck: secrets?.check };
      const command = await commandFor(call, workspace, { ...plan, program }, token);
      const warning = await releaseName?.();
      const exited = existing?.exited ? existing : undefined;
      mayHaveRun = true;
      return {
        outcome: 'launched',
        terminal: await spawnReserved(call, workspace, { ...plan, record }, { token, ...command }, exited),
        ...(warning && { warnings: [warning] }),
      };
    });
    if (secrets && launched.outcome === 'launched')
      await pollFor(secrets.wasTaken, { timeoutMs: STARTUP_TIMEOUT_MS });
  } catch (error) {
    if (!mayHaveRun) permit?.giveBack();
    throw error;
  } finally {
    secrets?.close();
  }

  const { outcome, terminal } = launched;
  if (outcome === 'already_running') {
    permit?.giveBack();
    await waitUntil(call, terminal, STARTUP_TIMEOUT_MS, () => terminal.lease.grant?.state !== 'reserved');
    return launched;
  }
  await waitForStartup(call, terminal, {
    token,
    isShell: isShell(plan.program),
    keep: plan.keep ?? null,
  }).catch(async (error: unknown) => {
    // A pane stays for the person to read. Nobody could read a headless terminal.
    throw terminal.paneId ? error : await closeAfter(asFailure(error), call, terminal);
  });
  // The person's own shell closes with Ctrl-D, as it would anywhere in tmux.
  if (plan.program.argv.length === 0 && terminal.paneId)
    await clearRemainOnExit(tmuxOf(call, workspace), terminal.paneId);
  return launched;
}

async function closeAfter(
  failure: LeasemuxError,
  call: Call,
  terminal: TerminalHandle,
): Promise<LeasemuxError> {
  const cleanupCause = await kill({ ...call, signal: undefined }, [terminal], () => terminal.remove()).then(
    (survivors) => survivors.map(({ name, pid }) => `${name} (pid ${pid}) is still running.`).join(' '),
    (error: unknown) => (isFailure(error, 'not_found') ? '' : asFailure(error).message),
  );
  if (!cleanupCause) return failure;
  const message = `${failure.message} Closing it failed too: ${cleanupCause}`;
  return new LeasemuxError('launch_failed', message, 'End what is left by its pid.', {
    causes: [failure.message, cleanupCause],
  });
}

function checkCapacity({ actor }: Call, { workspaces }: Inventory): void {
  const own = workspaces
    .flatMap(({ terminals }) => terminals)
    .filter(({ record }) => record?.owner === actor && record.ceiling);
  if (!isAgent(actor) || own.length < limits.terminalsPerAgent) return;
  throw new LeasemuxError(
    'operation_capacity',
    `${actor} has launched ${limits.terminalsPerAgent} terminals, which is the limit.`,
    'Close one first.',
  );
}

function samePlace({ workspaces }: Inventory, workspace: WorkspaceHandle): WorkspaceHandle {
  const { instance, sessionId, key } = workspace;
  if (sessionId === null) return workspaces.find((one) => one.key === key) ?? { ...workspace, terminals: [] };
  const found = workspaces.find((one) => one.instance === instance && one.sessionId === sessionId);
  if (!found) throw terminalGone(workspace.name);
  return found;
}

async function spawnReserved(
  call: Call,
  workspace: WorkspaceHandle,
  plan: LaunchPlan,
  { token, ...command }: StartCommand & { token: string },
  exited?: TerminalHandle,
): Promise<TerminalHandle> {
  const isHeadless = call.backend === 'pty';
  const terms = { ttl: RESERVATION_MS, process: ownIdentity() };
  const folders = foldersOf(call, token, isHeadless);
  if (exited) await changeLease(call, exited, { kind: 'reserve', token, ...terms });
  if (exited && isHeadless) await kill(call, [exited], () => exited.remove(), token);

  const spec: PaneSpec = {
    name: plan.name,
    record: token,
    cwd: plan.cwd,
    ...command,
    remainOnExit: true,
    bordered: Boolean(plan.keep),
  };
  const savedWorkspace = { name: workspace.name, key: workspace.key ?? '', root: workspace.root ?? '' };
  // Before the terminal exists, so that no crash leaves one of ours without a record.
  addTerminalRecord(call.store, {
    ...plan.record,
    id: token,
    createdAt: Date.now(),
    owner: call.actor,
    ...(isHeadless && { headless: { workspace: savedWorkspace, name: plan.name, host: terms.process } }),
  });

  const error = await start(call, workspace, spec, terms, exited);
  const terminal = samePlace(await loadInventory(call), workspace).terminals.find(
    ({ record }) => record?.id === token,
  );
  if (terminal && (!isHeadless || !error)) {
    if (exited) removeTerminalData(call, exited);
    return terminal;
  }
  removeTerminalRecord(call.store, token);
  removeFolders(folders);
  if (exited && !isHeadless) await changeLease(call, exited, { kind: 'activate', token, keep: null });
  throw new LeasemuxError(
    'launch_failed',
    `Could not start ${workspace.name}:${plan.name}: ${error ?? 'it closed at once'}.`,
    'See what is there with: lmx ls',
  );
}

/** Returns what went wrong, if anything did. */
async function start(
  call: Call,
  workspace: WorkspaceHandle,
  spec: PaneSpec,
  terms: NonNullable<Startup['keep']>,
  exited?: TerminalHandle,
): Promise<string | null> {
  if (exited instanceof TmuxTerminal)
    return (await respawnPane(tmuxOf(call, workspace), exited.seen, spec)).error;
  const fence = nextFence(call.store, neverLeased);
  const grant = reservation(call.actor, spec.record, terms, Date.now());
  if (call.backend === 'pty') {
    return startHeadless(call, spec, { fence, grant }).then(
      () => null,
      (error: unknown) => asFailure(error).message,
    );
  }
  return (
    await createWindow(tmuxOf(call, workspace), workspace.sessionId ?? '', spec, {
      stamp: toStamp(fence, grant),
      locks: false,
    })
  ).error;
}
