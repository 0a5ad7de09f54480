import type { Call } from '../context.js';
import { asFailure, isFailure, LeasemuxError } from '../errors.js';
import { changeLease, outwait } from '../leases/changes.js';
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
import { forget, kill } from '../terminals/kill.js';
import { isFallbackShell, isShell, type Program, remembered } from './program.js';
import { SLOW_START_MS } from '../terminals/input/readiness.js';
import { RESERVATION_MS, type Startup, superviseStart } from './startup.js';
import { TmuxTerminal } from '../terminals/backends/tmux.js';
import { PinnedTmux } from '../tmux/pinned.js';
import { createWindow, type PaneSpec, respawnPane, stopRemaining } from '../tmux/spawn.js';
import { commandFor, type Offer, offerSecrets, permitProgram, type StartCommand } from './prepare.js';
import { checkProfileUnchanged } from './profile.js';
import { terminalNamed } from '../workspaces/resolve.js';
import { type Place, type Survey, survey } from '../workspaces/inventory.js';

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

const tmuxOf = ({ tmux }: Call, { instance }: Place) => new PinnedTmux(tmux, instance ?? '');

/** The shell that a restore left under the name, if the plan is to start a program. */
function fallbackShellFor(plan: LaunchPlan, terminal: TerminalHandle | undefined): TmuxTerminal | undefined {
  const isInTheWay = terminal instanceof TmuxTerminal && !terminal.exited && isFallbackShell(terminal.record);
  return isInTheWay && !plan.record?.shell ? terminal : undefined;
}

/** Starts the terminal unless its program runs already. One that has exited is started again in its place. */
export async function launchIn(call: Call, place: Place, given: LaunchPlan): Promise<Launched> {
  const plan = {
    ...given,
    record: {
      ...remembered(given.program),
      ...given.record,
      cwd: given.cwd,
      ...(isAgent(call.actor) && { ceiling: ceilingNames(call), scrubbed: true }),
    },
  };
  const { profile } = plan.record;
  const named = terminalNamed(place, plan.name);
  // Before the lock, because a policy script or a password manager may take long.
  const starts =
    profile !== undefined && (named?.exited !== false || fallbackShellFor(plan, named) !== undefined);
  const token = randomHex(32);
  let launched: Launched;
  let mayHaveRun = false;
  let permit: Permit | undefined;
  let secrets: Offer | undefined;
  try {
    if (starts) permit = await permitProgram(call, place, plan, profile);
    if (starts) secrets = await offerSecrets(call, profile);
    launched = await withLock(call, launchLock(call), async (): Promise<Launched> => {
      const seen = await survey(call);
      const current = samePlace(seen, place);
      const existing = terminalNamed(current, plan.name);
      const shell = fallbackShellFor(plan, existing);
      const releaseName =
        shell && (await (await import('./fallback-shell.js')).planRelease(call, current, shell));
      const running = existing?.exited || releaseName ? undefined : existing;
      checkProfileUnchanged(call, seen.places, plan.record, running);
      if (running) return { outcome: 'already_running', terminal: running };
      if (profile && !starts) throw terminalGone(`${place.name}:${plan.name}`);
      if (!existing) checkCapacity(call, seen);
      const program = { ...plan.program, secretsSocket: secrets?.socket };
      const record = { ...plan.record, secretsCheck: secrets?.check };
      const command = await commandFor(call, place, { ...plan, program }, token);
      const warning = await releaseName?.();
      const exited = existing?.exited ? existing : undefined;
      mayHaveRun = true;
      return {
        outcome: 'launched',
        terminal: await spawnReserved(call, place, { ...plan, record }, { token, ...command }, exited),
        ...(warning && { warnings: [warning] }),
      };
    });
    if (secrets && launched.outcome === 'launched')
      await pollFor(secrets.wasTaken, { timeoutMs: SLOW_START_MS });
  } catch (error) {
    if (!mayHaveRun) permit?.giveBack();
    throw error;
  } finally {
    secrets?.close();
  }

  const { outcome, terminal } = launched;
  if (outcome === 'already_running') {
    permit?.giveBack();
    await outwait(call, terminal, SLOW_START_MS, () => terminal.lease.tenure?.state !== 'reserved');
    return launched;
  }
  await superviseStart(call, terminal, {
    token,
    isShell: isShell(plan.program),
    keep: plan.keep ?? null,
  }).catch(async (error: unknown) => {
    // A pane stays for the person to read. Nobody could read a headless terminal.
    throw terminal.paneId ? error : await closeAfter(asFailure(error), call, terminal);
  });
  // The person's own shell closes with Ctrl-D, as it would anywhere in tmux.
  if (plan.program.argv.length === 0 && terminal.paneId)
    await stopRemaining(tmuxOf(call, place), terminal.paneId);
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

function checkCapacity({ actor }: Call, { places }: Survey): void {
  const own = places
    .flatMap(({ terminals }) => terminals)
    .filter(({ record }) => record?.owner === actor && record.ceiling);
  if (!isAgent(actor) || own.length < limits.terminalsPerAgent) return;
  throw new LeasemuxError(
    'operation_capacity',
    `${actor} has launched ${limits.terminalsPerAgent} terminals, which is the limit.`,
    'Close one first.',
  );
}

function samePlace({ places }: Survey, place: Place): Place {
  const { instance, sessionId, key } = place;
  if (sessionId === null) return places.find((one) => one.key === key) ?? { ...place, terminals: [] };
  const found = places.find((one) => one.instance === instance && one.sessionId === sessionId);
  if (!found) throw terminalGone(place.name);
  return found;
}

async function spawnReserved(
  call: Call,
  place: Place,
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
    remains: true,
    bordered: Boolean(plan.keep),
  };
  const workspace = { name: place.name, key: place.key ?? '', root: place.root ?? '' };
  // Before the terminal exists, so that no crash leaves one of ours without a record.
  addTerminalRecord(call.store, {
    ...plan.record,
    id: token,
    createdAt: Date.now(),
    owner: call.actor,
    ...(isHeadless && { headless: { workspace, name: plan.name, host: terms.process } }),
  });

  const error = await start(call, place, spec, terms, exited);
  const terminal = samePlace(await survey(call), place).terminals.find(({ record }) => record?.id === token);
  if (terminal && (!isHeadless || !error)) {
    if (exited) forget(call, exited);
    return terminal;
  }
  removeTerminalRecord(call.store, token);
  removeFolders(folders);
  if (exited && !isHeadless) await changeLease(call, exited, { kind: 'activate', token, keep: null });
  throw new LeasemuxError(
    'launch_failed',
    `Could not start ${place.name}:${plan.name}: ${error ?? 'it closed at once'}.`,
    'See what is there with: lmx ls',
  );
}

/** Returns what went wrong, if anything did. */
async function start(
  call: Call,
  place: Place,
  spec: PaneSpec,
  terms: NonNullable<Startup['keep']>,
  exited?: TerminalHandle,
): Promise<string | null> {
  if (exited instanceof TmuxTerminal)
    return (await respawnPane(tmuxOf(call, place), exited.seen, spec)).error;
  const fence = nextFence(call.store, neverLeased);
  const tenure = reservation(call.actor, spec.record, terms, Date.now());
  if (call.backend === 'pty') {
    return startHeadless(call, spec, { fence, tenure }).then(
      () => null,
      (error: unknown) => asFailure(error).message,
    );
  }
  return (
    await createWindow(tmuxOf(call, place), place.sessionId ?? '', spec, {
      stamp: toStamp(fence, tenure),
      locks: false,
    })
  ).error;
}
