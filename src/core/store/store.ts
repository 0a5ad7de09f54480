import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isFailure, LeasemuxError, messageOf, systemCodeOf } from '../errors.js';
import { migrations } from './migrations.js';
import { connect, type Connection, isWalSafe, type SqlValue, type Statement } from './sqlite.js';

const BUSY_TIMEOUT_MS = 15_000;

/** The records that outlive tmux. Opened on first use, and scoped to one tmux server. */
export class Store {
  readonly path: string;
  private connection: Connection | undefined;
  private readonly statements = new Map<string, Statement>();

  constructor(
    stateDirectory: string,
    readonly server: string,
  ) {
    this.path = join(stateDirectory, 'leasemux.db');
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
    return this.explained(() => inTransaction(this.connected(), work));
  }

  close(): void {
    this.statements.clear();
    this.connection?.close();
    this.connection = undefined;
  }

  private connected(): Connection {
    return (this.connection ??= open(this.path));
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
      if (isFailure(error)) throw error;
      const cause = messageOf(error);
      throw new LeasemuxError(
        'store_unavailable',
        `Cannot use ${this.path}: ${cause}.`,
        remedy(this.path, cause),
      );
    }
  }
}

function remedy(path: string, cause: string): string {
  if (/full|no space|quota/i.test(cause)) return 'Free some space on that disk.';
  if (/malformed|not a database/i.test(cause)) {
    return `It is damaged. Move ${path} aside, and a new one is made. Nothing in tmux is lost.`;
  }
  if (/locked|busy/i.test(cause)) return 'Another lmx holds it. Try again, or end the lmx that is stopped.';
  return `Make ${dirname(path)} a directory that you can write to, or set XDG_STATE_HOME.`;
}

function open(path: string): Connection {
  createPrivately(path);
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
function createPrivately(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    if (systemCodeOf(error) !== 'EEXIST') throw error;
  }
}

function scalar(connection: Connection, sql: string): unknown {
  return Object.values(connection.prepare(sql).all()[0] as object)[0];
}

function formatOf(connection: Connection, path: string): number {
  const format = Number(scalar(connection, 'PRAGMA user_version'));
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
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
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

function inTransaction<T>(connection: Connection, work: () => T): T {
  connection.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    connection.exec('COMMIT');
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
