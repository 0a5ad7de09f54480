import { isFailure, type LeasemuxError } from '../errors.js';
import { explainFailure } from './diagnosis.js';
import { Store } from './store.js';

/** Replaces a store that cannot be used: reads return nothing, and writes are discarded. */
export class NullStore extends Store {
  constructor(
    { folder, server }: Store,
    override readonly outage: LeasemuxError,
  ) {
    super(folder, server);
  }

  override all = () => [];
  override run = () => 0;
  override insert = () => 0;
  override transaction = <T>(work: () => T) => work();
  override dryRun = () => undefined;
  override requireFreeSpace = () => undefined;
}

const jsonColumns = {
  terminals: 'details',
  terminal_notes: 'value',
  saved_workspaces: 'details',
  approvals: 'details',
  operations: 'answer',
  trust: 'scripts',
  events: 'extras',
};

/** The store failure that caused `error`, if any. */
export function storeFailureOf(store: Store, error: unknown): LeasemuxError | undefined {
  if (isFailure(error, 'store_unavailable')) return error;
  // SQLite has no checksums, so a corrupt record is detected only when its JSON is parsed.
  if (!((isFailure(error, 'internal') ? error.cause : error) instanceof SyntaxError)) return undefined;
  try {
    const isDamaged = Object.entries(jsonColumns).some(
      ([table, column]) =>
        store.all(`SELECT 1 FROM ${table} WHERE ${column} NOT NULL AND NOT json_valid(${column}) LIMIT 1`)
          .length > 0,
    );
    return isDamaged ? explainFailure(store.path, 'a record is malformed') : undefined;
  } catch (failure) {
    return isFailure(failure) ? failure : undefined;
  }
}
