// Queued prompts, one file each. A file's content never changes. Its name holds its state, so every change is one
// rename that only one process can win, and deleting the file leaves no copy of the text in a database.
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { systemCodeOf } from '../errors.js';
import { quickHash, randomHex } from '../system/digest.js';
import { makeFolder } from '../system/files.js';
import { isProvenDead, ownIdentity, type ProcessIdentity } from '../system/identity.js';
import type { Store } from './store.js';

/** `reserved` is the place of a running `lmx prompt`, which keeps its text in memory. */
const states = ['writing', 'waiting', 'sending', 'failed', 'reserved'] as const;

export interface QueueEntry {
  position: number;
  id: string;
  /** The agent process that it is for. */
  agent: ProcessIdentity;
  /** A hash of the sender's name. */
  sender: string;
  state: (typeof states)[number];
  /** For `failed`, the reason's code. Otherwise the process that put it in this state. */
  detail: string;
  /** For `reserved`, when it expires. Otherwise when it entered this state. */
  time: number;
}

export const senderKey = (actor: string) => quickHash(actor);

const folderOf = (store: Store) => join(store.folder, 'queue', store.serverKey);

const pathOf = (store: Store, { position, id, agent, sender, state, detail, time }: QueueEntry) =>
  join(folderOf(store), [position, id, agent, sender, state, detail, time].join('+'));

function parseName(name: string): QueueEntry[] {
  const [position, id = '', agent = '', sender = '', given, detail = '', time] = name.split('+');
  const state = states.find((known) => known === given);
  return state ? [{ position: Number(position), id, agent, sender, state, detail, time: Number(time) }] : [];
}

/** Undefined if the file is gone, because another process has renamed or removed it. */
function unlessMissing<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (systemCodeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

function move(store: Store, from: QueueEntry, to: QueueEntry): QueueEntry | undefined {
  return unlessMissing(() => {
    renameSync(pathOf(store, from), pathOf(store, to));
    return to;
  });
}

/** Returns undefined if another process changed the entry first. */
export function setState(
  store: Store,
  entry: QueueEntry,
  state: QueueEntry['state'],
  detail = ownIdentity(),
): QueueEntry | undefined {
  return move(store, entry, { ...entry, state, detail, time: Date.now() });
}

/** Returns false if another process changed the entry first. */
export function removeEntry(store: Store, entry: QueueEntry): boolean {
  return (
    unlessMissing(() => {
      rmSync(pathOf(store, entry));
      return true;
    }) ?? false
  );
}

/** Applies what follows from the end of an entry's agent, or of the process that was handling it. */
function reconcile(
  store: Store,
  entry: QueueEntry,
  isDead: (process: ProcessIdentity) => boolean,
): QueueEntry | undefined {
  const { state, agent, detail, time } = entry;
  if (state === 'failed') return entry;
  if (state === 'waiting') return isDead(agent) ? setState(store, entry, 'failed', 'agent_ended') : entry;
  if (state === 'sending') return isDead(detail) ? setState(store, entry, 'failed', 'interrupted') : entry;
  if (isDead(detail) || (state === 'reserved' && time < Date.now())) removeEntry(store, entry);
  else if (state === 'reserved') return entry;
  return undefined;
}

/** The entries of this tmux server, or of one agent process, oldest first. */
export function queueEntries(store: Store, agent?: ProcessIdentity): QueueEntry[] {
  const dead = new Map<ProcessIdentity, boolean>();
  const isDead = (process: ProcessIdentity) => {
    if (!dead.has(process)) dead.set(process, isProvenDead(process));
    return dead.get(process) === true;
  };
  return (unlessMissing(() => readdirSync(folderOf(store))) ?? [])
    .flatMap(parseName)
    .filter((entry) => agent === undefined || entry.agent === agent)
    .flatMap((entry) => reconcile(store, entry, isDead) ?? [])
    .sort((a, b) => a.position - b.position);
}

// A remote sender's profiles contain maps, which JSON would write as empty objects.
const fromMap = (_: string, value: unknown) => (value instanceof Map ? { $map: [...value] } : value);
const toMap = (_: string, value: unknown) =>
  value instanceof Object && '$map' in value ? new Map(value.$map as [unknown, unknown][]) : value;

export function readContent<Content>(store: Store, entry: QueueEntry): Content | undefined {
  return unlessMissing(() => JSON.parse(readFileSync(pathOf(store, entry), 'utf8'), toMap) as Content);
}

type Addition = { agent: ProcessIdentity; actor: string } & (
  { content: object; capacity: number } | { reservedUntil: number }
);

/** Adds an entry at the end of an agent's queue. Returns undefined if the queue is full. */
export function addEntry(store: Store, addition: Addition): QueueEntry | undefined {
  const { agent, actor } = addition;
  const partial: QueueEntry = {
    position: 0,
    id: randomHex(8),
    agent,
    sender: senderKey(actor),
    state: 'writing',
    detail: ownIdentity(),
    time: Date.now(),
  };
  makeFolder(folderOf(store));
  try {
    const content = JSON.stringify('content' in addition ? addition.content : null, fromMap);
    writeFileSync(pathOf(store, partial), content, { mode: 0o600, flag: 'wx', flush: true });
    // The transaction only serves as a lock, so that positions are distinct and the capacity is exact.
    return store.transaction(() => {
      const others = queueEntries(store, agent);
      const position = Math.max(Date.now(), (others.at(-1)?.position ?? 0) + 1);
      if ('reservedUntil' in addition)
        return move(store, partial, {
          ...partial,
          position,
          state: 'reserved',
          time: addition.reservedUntil,
        });
      const isFull = others.filter(({ state }) => state !== 'reserved').length >= addition.capacity;
      return isFull ? undefined : move(store, partial, { ...partial, position, state: 'waiting' });
    });
  } finally {
    removeEntry(store, partial);
  }
}
