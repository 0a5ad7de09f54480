import { closeSync, mkdirSync, openSync, type Stats, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isFailure, LeasemuxError, messageOf, systemCodeOf } from '../errors.js';
import { quickHash } from '../system/digest.js';
import { fileSystemOf } from '../system/file-system.js';
import { pauseBlocking } from '../system/waiting.js';
import { explainFailure, hasFreeSpace } from './diagnosis.js';
import { migrations as mainMigrations } from './migrations.js';
import { connect, type Connection, isWalSafe, type SqlValue, type Statement } from './sqlite.js';

export const STORE_FILE = 'leasemux.db';

const BUSY_TIMEOUT_MS = 15_000;

/** A database file, by its path within the store's folder, and the migrations of its format. */
export interface Schema {
  file: string;
  migrations: readonly string[];
}

type Ending = 'COMMIT' | 'ROLLBACK';

/** The SQLite database of records that outlive tmux. Opened on first use, and scoped to one tmux server. */
export class Store {
  readonly path: string;
  /** A hash of the server's socket path, for use as a directory name. */
  readonly serverKey: string;
  /** Set only on a `NullStore`: the error that made the real store unusable. */
  readonly outage: LeasemuxError | undefined;
  private connection: Connection | undefined;
  private inode: number | undefined;
  private isInTransaction = false;
  private readonly statements = new Map<string, Statement>();
  private readonly siblings = new Map<string, Store>();

  constructor(
    /** Also holds the files that belong to this machine's records. */
    readonly folder: string,
    readonly server: string,
    private readonly schema: Schema = { file: STORE_FILE, migrations: mainMigrations },
  ) {
    this.path = join(folder, schema.file);
    this.serverKey = quickHash(server);
  }

  /** Another database in the same folder, for the same server. It is opened on first use, and closed with this one. */
  sibling(schema: Schema): Store {
    if (this.outage) return this;
    const store = this.siblings.get(schema.file) ?? new Store(this.folder, this.server, schema);
    this.siblings.set(schema.file, store);
    return store;
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.withDiagnosis(() => this.prepared(sql).all(...values) as Row[]);
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: SqlValue[]): number {
    return this.withDiagnosis(() => Number(this.prepared(sql).run(...values).changes));
  }

  /** Returns the new row's id. */
  insert(sql: string, ...values: SqlValue[]): number {
    return this.withDiagnosis(() => Number(this.prepared(sql).run(...values).lastInsertRowid));
  }

  transaction<T>(work: () => T): T {
    return this.withDiagnosis(() => this.inTransaction(work, 'COMMIT'));
  }

  /** Runs `work` in a transaction and rolls it back, to find out whether it would fail. */
  dryRun(work: () => unknown): void {
    this.withDiagnosis(() => this.inTransaction(work, 'ROLLBACK'));
  }

  /**
   * Checks for free space up front. SQLite detects a full disk only on commit, after the action has happened.
   */
  requireFreeSpace(): void {
    if (!hasFreeSpace(this.folder)) throw explainFailure(this.path, 'the disk is full');
  }

  /** Reads every page, which is slow, so only `doctor` uses it. */
  isDamaged(): boolean {
    return this.all<{ quick_check: string }>('PRAGMA quick_check(1)')[0]?.quick_check !== 'ok';
  }

  usesWriteAheadLog(): boolean {
    return this.all<{ journal_mode: string }>('PRAGMA journal_mode')[0]?.journal_mode === 'wal';
  }

  /**
   * Closes the connection if the file was moved or migrated by a newer release. For long-running processes.
   */
  dropIfStale(): void {
    for (const sibling of this.siblings.values()) sibling.dropIfStale();
    if (!this.connection) return;
    try {
      const [row] = this.all<{ user_version: number }>('PRAGMA user_version');
      if (row?.user_version === this.schema.migrations.length && statSync(this.path).ino === this.inode)
        return;
    } catch {
      // The next query reports the error.
    }
    this.close();
  }

  close(): void {
    for (const sibling of this.siblings.values()) sibling.close();
    this.statements.clear();
    this.connection?.close();
    this.connection = undefined;
  }

  private connected(): Connection {
    if (this.connection) return this.connection;
    this.inode = (statSync(this.path, { throwIfNoEntry: false }) ?? createPrivately(this.path)).ino;
    return (this.connection = open(this.path, this.schema));
  }

  private inTransaction<T>(work: () => T, ending: Ending): T {
    this.isInTransaction = true;
    try {
      return inTransaction(this.connected(), work, ending);
    } finally {
      this.isInTransaction = false;
    }
  }

  private prepared(sql: string): Statement {
    const statement = this.statements.get(sql) ?? this.connected().prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private withDiagnosis<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      const failure = isFailure(error) ? error : explainFailure(this.path, messageOf(error));
      // Reconnect on the next use, in case the store has been repaired by then.
      if (failure.code === 'store_unavailable' && !this.isInTransaction) this.close();
      throw failure;
    }
  }
}

function open(path: string, schema: Schema): Connection {
  const connection = connect(path);
  try {
    connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    const format = formatOf(connection, path, schema);
    setJournalMode(connection, path);
    if (format < schema.migrations.length) migrate(connection, path, schema);
    return connection;
  } catch (error) {
    connection.close();
    throw error;
  }
}

// Create the file ourselves with mode 0600, which SQLite then copies to its journal files.
function createPrivately(path: string): Stats {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    if (systemCodeOf(error) !== 'EEXIST') throw error;
  }
  return statSync(path);
}

function scalar(connection: Connection, sql: string): unknown {
  return Object.values(connection.prepare(sql).all()[0] as object)[0];
}

function formatOf(connection: Connection, path: string, { migrations }: Schema): number {
  const format = Number(scalar(connection, 'PRAGMA user_version'));
  if (format < 0) throw new Error('its format number is malformed');
  if (format <= migrations.length) return format;
  throw new LeasemuxError(
    'store_unavailable',
    `${path} comes from a newer leasemux (format ${format}; this one reads up to ${migrations.length}).`,
    'Upgrade leasemux. The file is unchanged.',
  );
}

const isLocked = (error: unknown) => /locked|busy/i.test(messageOf(error));

function setJournalMode(connection: Connection, path: string): void {
  const canShareWal = isWalSafe(String(scalar(connection, 'SELECT sqlite_version()')));
  // A write-ahead log needs shared memory, which only a local file system is known to provide.
  const wal = canShareWal && fileSystemOf(path).kind === 'local';
  const deadline = Date.now() + BUSY_TIMEOUT_MS;
  for (;;) {
    try {
      connection.exec(
        wal ? 'PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL' : 'PRAGMA journal_mode = DELETE',
      );
      return;
    } catch (error) {
      if (!isLocked(error) || Date.now() > deadline) throw error;
      // An older leasemux may keep the log open for days. Share it, and switch when that process has exited.
      if (canShareWal && !wal) return;
      // Changing the journal mode ignores the busy timeout, so retry here.
      pauseBlocking(10);
    }
  }
}

function migrate(connection: Connection, path: string, schema: Schema): void {
  const { migrations } = schema;
  inTransaction(connection, () => {
    // Read again under the lock: another process may have migrated it meanwhile.
    for (const migration of migrations.slice(formatOf(connection, path, schema))) connection.exec(migration);
    connection.exec(`PRAGMA user_version = ${migrations.length}`);
  });
}

function inTransaction<T>(connection: Connection, work: () => T, ending: Ending = 'COMMIT'): T {
  connection.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    connection.exec(ending);
    return result;
  } catch (error) {
    try {
      connection.exec('ROLLBACK');
    } catch {
      // After a full disk, SQLite has rolled back already.
    }
    throw error;
  }
}
