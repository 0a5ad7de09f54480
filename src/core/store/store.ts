import { closeSync, mkdirSync, openSync, type Stats, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isFailure, LeasemuxError, messageOf, systemCodeOf } from '../errors.js';
import { quickHash } from '../system/digest.js';
import { pauseBlocking } from '../system/waiting.js';
import { explainFailure, hasRoom } from './diagnosis.js';
import { migrations } from './migrations.js';
import { connect, type Connection, isWalSafe, type SqlValue, type Statement } from './sqlite.js';

const BUSY_TIMEOUT_MS = 15_000;

type Ending = 'COMMIT' | 'ROLLBACK';

/** The records that outlive tmux. Opened on first use, and scoped to one tmux server. */
export class Store {
  readonly path: string;
  /** The server, as a folder's name. */
  readonly serverKey: string;
  /** Why there are no records, in the stand-in that an operation gets while the store cannot be used. */
  readonly outage: LeasemuxError | undefined;
  private connection: Connection | undefined;
  private inode: number | undefined;
  private isInTransaction = false;
  private readonly statements = new Map<string, Statement>();

  constructor(
    stateDirectory: string,
    readonly server: string,
  ) {
    this.path = join(stateDirectory, 'leasemux.db');
    this.serverKey = quickHash(server);
  }

  all<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return this.explained(() => this.prepared(sql).all(...values) as Row[]);
  }

  /** Returns the number of rows changed. */
  run(sql: string, ...values: SqlValue[]): number {
    return this.explained(() => Number(this.prepared(sql).run(...values).changes));
  }

  /** Returns the new row's id. */
  insert(sql: string, ...values: SqlValue[]): number {
    return this.explained(() => Number(this.prepared(sql).run(...values).lastInsertRowid));
  }

  transaction<T>(work: () => T): T {
    return this.explained(() => this.inTransaction(work, 'COMMIT'));
  }

  /** Fails as `work` would, and keeps nothing of it. */
  dryRun(work: () => unknown): void {
    this.explained(() => this.inTransaction(work, 'ROLLBACK'));
  }

  /** SQLite finds a disk full only when it commits, which is after the deed that it should record. */
  requireRoom(): void {
    if (!hasRoom(dirname(this.path))) throw explainFailure(this.path, 'the disk is full');
  }

  /** Reads every page, so it is for `doctor` alone. */
  isDamaged(): boolean {
    return this.all<{ quick_check: string }>('PRAGMA quick_check(1)')[0]?.quick_check !== 'ok';
  }

  /** In a process that lives long, lets go of a file that was moved aside, or upgraded by a newer release. */
  dropIfStale(): void {
    if (!this.connection) return;
    try {
      const [row] = this.all<{ user_version: number }>('PRAGMA user_version');
      if (row?.user_version === migrations.length && statSync(this.path).ino === this.inode) return;
    } catch {
      // The next use says why.
    }
    this.close();
  }

  close(): void {
    this.statements.clear();
    this.connection?.close();
    this.connection = undefined;
  }

  private connected(): Connection {
    if (this.connection) return this.connection;
    this.inode = (statSync(this.path, { throwIfNoEntry: false }) ?? createPrivately(this.path)).ino;
    return (this.connection = open(this.path));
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

  private explained<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      const failure = isFailure(error) ? error : explainFailure(this.path, messageOf(error));
      // The next use starts afresh, and so finds a store that has been mended.
      if (failure.code === 'store_unavailable' && !this.isInTransaction) this.close();
      throw failure;
    }
  }
}

function open(path: string): Connection {
  const connection = connect(path);
  try {
    connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    const format = formatOf(connection, path);
    chooseJournal(connection);
    if (format < migrations.length) migrate(connection, path);
    return connection;
  } catch (error) {
    connection.close();
    throw error;
  }
}

// SQLite gives its journal files the mode of the database.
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

function formatOf(connection: Connection, path: string): number {
  const format = Number(scalar(connection, 'PRAGMA user_version'));
  if (format < 0) throw new Error('its format number is malformed');
  if (format <= migrations.length) return format;
  throw new LeasemuxError(
    'store_unavailable',
    `${path} comes from a newer leasemux (format ${format}; this one reads up to ${migrations.length}).`,
    'Upgrade leasemux. The file is unchanged.',
  );
}

function chooseJournal(connection: Connection): void {
  const wal = isWalSafe(String(scalar(connection, 'SELECT sqlite_version()')));
  const deadline = Date.now() + BUSY_TIMEOUT_MS;
  for (;;) {
    try {
      connection.exec(
        wal ? 'PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL' : 'PRAGMA journal_mode = DELETE',
      );
      return;
    } catch (error) {
      // A change of journal mode does not wait for the busy timeout.
      if (!/locked|busy/i.test(messageOf(error)) || Date.now() > deadline) throw error;
      pauseBlocking(10);
    }
  }
}

function migrate(connection: Connection, path: string): void {
  inTransaction(connection, () => {
    // Read again under the lock: another process may have migrated it meanwhile.
    for (const migration of migrations.slice(formatOf(connection, path))) connection.exec(migration);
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
