import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { changeLease, outwait } from '../leases/changes.js';
import { nextFence } from '../leases/fences.js';
import { neverLeased, toStamp } from '../leases/lease-state.js';
import { reservation } from '../leases/transitions.js';
import { withLock } from '../store/queues.js';
import { addTerminalRecord, removeTerminalRecord } from '../store/terminal-records.js';
import { randomHex } from '../system/digest.js';
import { ownIdentity } from '../system/identity.js';
import { terminalGone, type TerminalHandle } from '../terminals/handle.js';
import { isShell, type Program, startArgv } from '../terminals/program.js';
import { SLOW_START_MS } from '../terminals/readiness.js';
import { RESERVATION_MS, type Startup, superviseStart } from '../terminals/startup.js';
import { TmuxTerminal } from '../terminals/tmux-terminal.js';
import { createWindow, type PaneSpec, respawnPane, type SpawnReply, stopRemaining } from '../tmux/spawn.js';
import { terminalNamed } from './resolve.js';
import { type Place, survey } from './survey.js';

export interface LaunchPlan {
  name: string;
  cwd: string;
  program: Program;
  keep?: Startup['keep'];
}

export interface Launched {
  outcome: 'launched' | 'already_running';
  terminal: TerminalHandle;
}

/** Starts the terminal unless it runs already. One that has exited is started again in its place. */
export async function launchIn(call: Call, place: Place, plan: LaunchPlan): Promise<Launched> {
  const token = randomHex(32);
  const launched = await withLock(
    call,
    `launch ${place.instance}${place.sessionId}`,
    async (): Promise<Launched> => {
      const existing = terminalNamed(await lookAgain(call, place), plan.name);
      if (existing && !existing.exited) return { outcome: 'already_running', terminal: existing };
      return { outcome: 'launched', terminal: await spawnReserved(call, place, plan, token, existing) };
    },
  );

  const { outcome, terminal } = launched;
  if (outcome === 'already_running') {
    await outwait(call, terminal, SLOW_START_MS, () => terminal.lease.tenure?.state !== 'reserved');
    return launched;
  }
  await superviseStart(call, terminal, { token, isShell: isShell(plan.program), keep: plan.keep ?? null });
  // The person's own shell closes with Ctrl-D, as it would anywhere in tmux.
  if (plan.program.argv.length === 0 && terminal.paneId) await stopRemaining(call.tmux, terminal.paneId);
  return launched;
}

async function lookAgain(call: Call, { name, instance, sessionId }: Place): Promise<Place> {
  const place = (await survey(call)).places.find(
    (one) => one.instance === instance && one.sessionId === sessionId,
  );
  if (!place) throw terminalGone(name);
  return place;
}

async function spawnReserved(
  call: Call,
  place: Place,
  plan: LaunchPlan,
  token: string,
  exited?: TerminalHandle,
): Promise<TerminalHandle> {
  const terms = { ttl: RESERVATION_MS, process: ownIdentity() };
  const spec: PaneSpec = {
    name: plan.name,
    record: token,
    cwd: plan.cwd,
    argv: startArgv(call, plan.program, token),
    remains: true,
  };
  if (exited) await changeLease(call, exited, { kind: 'reserve', token, ...terms });
  // Before the pane exists, so that no crash leaves a pane of ours without a record.
  addTerminalRecord(call.store, { id: token, createdAt: Date.now(), owner: call.actor });

  let reply: SpawnReply;
  if (exited instanceof TmuxTerminal) {
    reply = await respawnPane(call.tmux, exited.seen, spec);
  } else {
    const stamp = toStamp(
      nextFence(call.store, neverLeased),
      reservation(call.actor, token, terms, Date.now()),
    );
    reply = await createWindow(call.tmux, place.sessionId ?? '', spec, { stamp, locks: false });
  }

  const { terminals } = await lookAgain(call, place);
  const terminal = terminals.find(
    ({ paneId, record }) => paneId === reply.created?.paneId && record?.id === token,
  );
  if (terminal) {
    if (exited?.record) removeTerminalRecord(call.store, exited.record.id);
    return terminal;
  }
  if (!reply.created) removeTerminalRecord(call.store, token);
  if (exited) await changeLease(call, exited, { kind: 'activate', token, keep: null });
  const isTooLong = /too long|failed to send/.test(reply.error ?? '');
  throw new LeasemuxError(
    isTooLong ? 'too_large' : 'launch_failed',
    `Could not start ${place.name}:${plan.name}: ${reply.error ?? 'its pane closed at once'}.`,
    isTooLong ? 'Put the long command in a script, and launch that.' : 'See what is there with: lmx ls',
  );
}
