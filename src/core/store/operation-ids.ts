import type { ErrorJson } from '../errors.js';
import { ownIdentity, type ProcessIdentity } from '../system/identity.js';
import type { Store } from './store.js';

const RETENTION_MS = 24 * 3_600_000;

export type Answer = { result: object } | { error: ErrorJson };

export interface EarlierAttempt {
  fingerprint: string;
  process: ProcessIdentity;
  /** Null while the operation runs, and permanently if it was interrupted. */
  answer: Answer | null;
}

/** Claims the id and returns null, or returns the earlier attempt that already claimed it. */
export function claimOperationId(store: Store, id: string, fingerprint: string): EarlierAttempt | null {
  return store.transaction(() => {
    store.run('DELETE FROM operations WHERE started_at < ?', Date.now() - RETENTION_MS);
    const [earlier] = store.all<Omit<EarlierAttempt, 'answer'> & { answer: string | null }>(
      'SELECT fingerprint, process, answer FROM operations WHERE server = ? AND id = ?',
      store.server,
      id,
    );
    if (earlier) return { ...earlier, answer: JSON.parse(earlier.answer ?? 'null') as Answer | null };
    store.run(
      'INSERT INTO operations (server, id, fingerprint, process, started_at) VALUES (?, ?, ?, ?, ?)',
      store.server,
      id,
      fingerprint,
      ownIdentity(),
      Date.now(),
    );
    return null;
  });
}

export function saveAnswer(store: Store, id: string, answer: Answer): void {
  store.run(
    'UPDATE operations SET answer = ? WHERE server = ? AND id = ?',
    JSON.stringify(answer),
    store.server,
    id,
  );
}

export function removeOperationId(store: Store, id: string): void {
  store.run('DELETE FROM operations WHERE server = ? AND id = ?', store.server, id);
}
