import type { Store } from './store.js';

/** A version of a project file that the user has trusted. */
export interface TrustRecord {
  digest: string;
  content: string;
  /** The hash of each script that the file refers to, keyed by its path as written. */
  scripts: [string, string][];
}

/**
 * The records for this root first, then the repository's other records. Each group is ordered newest first.
 */
export function trustRecords(store: Store, repository: string, root: string): TrustRecord[] {
  return store
    .all<{ digest: string; content: string; scripts: string }>(
      'SELECT digest, content, scripts FROM trust WHERE repository = ? ORDER BY root = ? DESC, trusted_at DESC',
      repository,
      root,
    )
    .map((row) => ({ ...row, scripts: JSON.parse(row.scripts) as TrustRecord['scripts'] }));
}

export function recordTrust(
  store: Store,
  repository: string,
  root: string,
  { digest, content, scripts }: TrustRecord,
): void {
  store.run(
    'INSERT OR REPLACE INTO trust (repository, digest, root, content, scripts, trusted_at) VALUES (?, ?, ?, ?, ?, ?)',
    repository,
    digest,
    root,
    content,
    JSON.stringify(scripts),
    Date.now(),
  );
}
