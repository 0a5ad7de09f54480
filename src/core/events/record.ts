// Turns observations into events. Any lmx process may observe a change, and the first to do so records it.
import type { Context } from '../context.js';
import { isFailure } from '../errors.js';
import { addEvent } from '../store/event-log.js';
import {
  openTerminalIds,
  readRecorded,
  type Recorded,
  type Sighting,
  writeRecorded,
} from '../store/recorded-statuses.js';
import { isNewerThan, type Note, readNote, updateNote } from '../store/terminal-notes.js';
import { processSource, UNKNOWN, type Unknown } from '../system/processes.js';
import type { CommandFailure } from '../types.js';

/** Whether a sighting, which was accurate at `asOf`, is a change that has not been recorded. */
export function isNewChange(note: Note<Recorded> | undefined, seen: Sighting, asOf: number): boolean {
  if (!note) return true;
  const last = note.value;
  if (last.openOn === null || isNewerThan(note, asOf)) return false;
  if (last.pid !== seen.pid) return true;
  // A process neither outlives its exit nor starts twice, so such a sighting comes from an old listing.
  if (last.status === 'exited' || seen.status === 'starting') return false;
  return last.status !== seen.status || last.agent !== seen.agent;
}

/** An unusable event log must not fail the call that observed the change. `lmx events` reports the failure. */
export function ignoringOutage<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch (error) {
    if (!isFailure(error, 'store_unavailable')) throw error;
    return undefined;
  }
}

/**
 * The event and the note are in different databases. The event is written first, under a key that the next
 * observer would also use, so a crash between the two neither loses nor repeats it.
 */
function addChange(
  { store }: Context,
  terminalId: string,
  note: Note<Recorded> | undefined,
  next: Recorded,
): void {
  const last = note?.value;
  const { address, pid, status, agent, exitCode, count } = next;
  const isExit = status === 'exited';
  addEvent(store, {
    terminalId,
    origin: isExit ? `${terminalId}/exit/${pid}` : `${terminalId}/${note?.writtenAt}/${count}/${status}`,
    type: isExit ? 'exit' : 'status',
    terminal: address,
    status,
    previous: last?.status ?? null,
    agent: isExit ? (last?.agent ?? null) : agent,
    ...(isExit && { exitCode }),
  });
}

/** Replaces a terminal's note with what `decide` returns, and records the change. */
function recordChange(
  context: Context,
  terminalId: string,
  decide: (note: Note<Recorded> | undefined) => Recorded | undefined,
): void {
  const { store } = context;
  if (store.outage || !decide(readRecorded(store, terminalId))) return;
  ignoringOutage(() =>
    store.transaction(() => {
      // Decide again under the lock: another process may have recorded it meanwhile.
      const note = readRecorded(store, terminalId);
      const next = decide(note);
      if (!next) return;
      if (next.count !== note?.value.count) addChange(context, terminalId, note, next);
      writeRecorded(store, terminalId, next);
    }),
  );
}

/** `isReliable` is asked only about a change, so it may be expensive. */
export function recordSighting(
  context: Context,
  terminalId: string,
  seen: Sighting,
  { asOf, isReliable = () => true }: { asOf: number; isReliable?: () => boolean },
): void {
  recordChange(context, terminalId, (note) =>
    isNewChange(note, seen, asOf) && isReliable()
      ? { ...seen, count: (note?.value.count ?? 0) + 1, openOn: context.store.serverKey }
      : undefined,
  );
}

/** Records a command's failure once, however many processes see it. */
export function recordFailure(
  { store }: Context,
  { id, address }: { id: string; address: string },
  { exitCode, endedAt }: CommandFailure,
): void {
  if (store.outage || readNote(store, id, 'failure')?.value === endedAt) return;
  ignoringOutage(() => {
    const origin = `${id}/failure/${endedAt}`;
    addEvent(store, {
      terminalId: id,
      origin,
      type: 'command_failed',
      terminal: address,
      status: 'idle',
      exitCode,
    });
    updateNote(store, id, 'failure', () => endedAt);
  });
}

export function isRunning(pid: number): boolean | Unknown {
  const info = processSource.inspect(pid);
  return info === UNKNOWN ? UNKNOWN : info?.zombie === false;
}

/** Records an exit for each terminal that is missing from the server's full listing. */
export function recordClosures(
  context: Context,
  listedIds: ReadonlySet<string>,
  { listedAt, instance }: { listedAt: number; instance: string },
): void {
  const { store } = context;
  for (const id of openTerminalIds(store)) {
    if (listedIds.has(id)) continue;
    recordChange(context, id, (note) => {
      if (!note?.value.openOn || isNewerThan(note, listedAt)) return undefined;
      const { status, count, pid } = note.value;
      // Terminals go on running when their server loses its socket or its instance id.
      const isOfThisServer = instance !== '' && id.startsWith(instance);
      if (!isOfThisServer && isRunning(pid) !== false) return undefined;
      return {
        ...note.value,
        status: 'exited',
        count: status === 'exited' ? count : count + 1,
        openOn: null,
      };
    });
  }
}

export interface LeaseChange {
  actor: string;
  action: string;
  fence: number;
  time?: number;
  origin?: string;
}

export function recordLeaseChange(
  { store }: Context,
  { id, address }: { id: string; address: string },
  change: LeaseChange,
): void {
  ignoringOutage(() =>
    addEvent(store, { terminalId: id, type: 'lease', terminal: address, status: null, ...change }),
  );
}
