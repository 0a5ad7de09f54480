import { trustedProject } from '../config/project.js';
import type { Call } from '../context.js';
import { asFailure, LeasemuxError } from '../errors.js';
import { appendEvent } from '../store/journal.js';
import { withLock } from '../store/queues.js';
import { removeOldNotes } from '../store/terminal-notes.js';
import { addTerminalRecord, removeRecordsExcept, removeTerminalRecord } from '../store/terminal-records.js';
import { recordOpened } from '../store/workspace-records.js';
import { randomHex } from '../system/digest.js';
import { hasTruecolour } from '../system/environment.js';
import { isDirectory } from '../system/files.js';
import { foldersOf, removeFoldersExcept } from '../terminals/folders.js';
import { startArgv } from '../terminals/program.js';
import { takeSnapshot } from '../tmux/snapshot.js';
import { type Created, createSession, rollBackSession } from '../tmux/spawn.js';
import { candidateNames, keyOf } from './identity.js';
import { type Place, stoppedPlace, survey, type Survey } from './survey.js';

export interface Opened {
  outcome: 'created' | 'reopened';
  place: Place;
}

const FIRST_TERMINAL = 'shell';

/** Finds the session that serves `root`, or makes it unless `prepare` objects. */
export function openRoot(call: Call, root: string, prepare: () => Promise<unknown>): Promise<Opened> {
  const key = keyOf(root);
  // One lock for all roots, because two roots may want one name.
  return withLock(call, `open ${call.store.server}`, async () => {
    const before = await survey(call);
    const running = before.places.find((place) => place.key === key && place.sessionId);
    if (running) {
      recordOpened(call.store, { key, root, name: running.recordedName ?? running.name });
      return { outcome: 'reopened', place: running };
    }
    await prepare();
    forgetClosedTerminals(call, before);
    for (const name of freeNames(before, root, key)) {
      const opened = await create(call, { name, key, root });
      if (opened) return opened;
    }
    throw new LeasemuxError(
      'session_conflict',
      `Every name for ${root} is taken by another session.`,
      'Rename or close one of them.',
    );
  });
}

/** An agent's workspace, opened when first needed. The headless backend has no session to open. */
export async function placeForAgent(call: Call, root: string): Promise<Place> {
  const key = keyOf(root);
  const seen = await survey(call);
  const place = seen.places.find((one) => one.key === key && (one.sessionId || call.backend === 'pty'));
  if (place) return place;
  if (call.backend === 'pty') return stoppedPlace({ key, root, name: freeNames(seen, root, key)[0] ?? key });
  const opened = await openRoot(call, root, () => trustedProject(call, root));
  appendEvent(call.store, {
    actor: call.actor,
    action: 'open',
    terminal: opened.place.name,
    outcome: opened.outcome,
    fence: null,
  });
  return opened.place;
}

function forgetClosedTerminals(call: Call, { places }: Survey): void {
  const living = places.flatMap(({ terminals }) => terminals);
  removeRecordsExcept(
    call.store,
    living.flatMap(({ record }) => record?.id ?? []),
  );
  removeOldNotes(call.store);
  removeFoldersExcept(
    call,
    living.map(({ folders }) => folders),
  );
}

function freeNames({ places, records }: Survey, root: string, key: string): string[] {
  const taken = new Set([
    ...places
      .filter((place) => place.running && place.key !== key)
      .flatMap(({ name, recordedName }) => [name, recordedName]),
    ...records.filter((record) => record.key !== key && isDirectory(record.root)).map(({ name }) => name),
  ]);
  const earlier = records.filter((record) => record.key === key).map(({ name }) => name);
  return [...new Set([...earlier, ...candidateNames(root, key)])].filter((name) => !taken.has(name));
}

/** Stamps, verifies, then records. Null if a foreign session has taken the name meanwhile. */
async function create(
  call: Call,
  workspace: { name: string; key: string; root: string },
): Promise<Opened | null> {
  const token = randomHex(32);
  // Before the pane exists, so that no crash leaves a pane of ours without a record.
  addTerminalRecord(call.store, { id: token, createdAt: Date.now(), owner: call.actor, awaitsPrompt: true });
  const { created, error } = await createSession(
    call.tmux,
    { ...workspace, variables: hasTruecolour(call.env) ? { COLORTERM: 'truecolor' } : {} },
    {
      name: FIRST_TERMINAL,
      record: token,
      cwd: workspace.root,
      argv: startArgv(call, { argv: [] }, token, foldersOf(call, token)),
      remains: false,
    },
  );

  if (!created) {
    removeTerminalRecord(call.store, token);
    if (!error?.includes('duplicate session')) throw creationFailed(workspace.root, String(error));
    // An opener with another state directory shares no lock with us.
    const place = (await survey(call)).places.find(
      ({ key, sessionId }) => sessionId && key === workspace.key,
    );
    return place ? { outcome: 'reopened', place } : null;
  }
  try {
    if (error) throw new Error(error);
    const place = (await survey(call)).places.find(({ sessionId }) => sessionId === created.sessionId);
    if (!place) throw new Error('its shell exited at once');
    if (place.key !== workspace.key) throw new Error('its session did not keep our stamp');
    recordOpened(call.store, workspace);
    return { outcome: 'created', place };
  } catch (cause) {
    throw await rollBack(call, created, token, creationFailed(workspace.root, asFailure(cause).message));
  }
}

function creationFailed(root: string, cause: string): LeasemuxError {
  return new LeasemuxError(
    'workspace_creation_failed',
    `Could not open ${root}: ${cause.replace(/\.$/, '')}.`,
    'Check that $SHELL starts, and that tmux new-session works with your config.',
  );
}

async function rollBack(
  call: Call,
  created: Created,
  token: string,
  failure: LeasemuxError,
): Promise<LeasemuxError> {
  try {
    await rollBackSession(call.tmux, created, token);
    const { panes } = await takeSnapshot(call.tmux);
    if (panes.some(({ sessionId }) => sessionId === created.sessionId))
      throw new Error('it holds panes that we did not make');
    return failure;
  } catch (error) {
    const cleanupCause = asFailure(error).message;
    return new LeasemuxError(
      'workspace_cleanup_unproven',
      `${failure.message} Its session ${created.sessionId} may still exist: ${cleanupCause}`,
      'Look at it with lmx ls, and kill it if it holds nothing of yours.',
      { causes: [failure.message, cleanupCause] },
    );
  }
}
