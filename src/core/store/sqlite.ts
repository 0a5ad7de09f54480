import { createRequire } from 'node:module';
import { LeasemuxError } from '../errors.js';

export type SqlValue = string | number | null;

export interface Statement {
  all(...values: SqlValue[]): unknown[];
  run(...values: SqlValue[]): { changes: number | bigint; lastInsertRowid: number | bigint };
}

/** What node:sqlite and better-sqlite3 have in common. */
export interface Connection {
  exec(sql: string): unknown;
  prepare(sql: string): Statement;
  close(): unknown;
}

type Driver = new (path: string) => Connection;

/** SQLite before 3.51.3 can corrupt a write-ahead log that several processes share. */
export function isWalSafe(version: string): boolean {
  const [major = 0, minor = 0, patch = 0] = version.split('.').map(Number);
  return major * 1e6 + minor * 1e3 + patch >= 3_051_003;
}

function builtInDriver(): Driver | undefined {
  // Some Node releases warn that the module is experimental, which is no concern of the user's.
  const emitWarning = process.emitWarning.bind(process);
  process.emitWarning = () => undefined;
  try {
    return (process.getBuiltinModule('node:sqlite') as { DatabaseSync: Driver } | undefined)?.DatabaseSync;
  } finally {
    process.emitWarning = emitWarning;
  }
}

function addonDriver(): Driver | undefined {
  try {
    return createRequire(import.meta.url)('better-sqlite3') as Driver;
  } catch {
    return undefined;
  }
}

export function connect(path: string): Connection {
  const Driver = isWalSafe(process.versions.sqlite ?? '') ? builtInDriver() : (addonDriver() ?? builtInDriver());
  if (Driver) return new Driver(path);
  throw new LeasemuxError(
    'store_unavailable',
    `Node ${process.versions.node} has no SQLite, and the better-sqlite3 package is not installed.`,
    'Use Node 22.13 or later, or install a C++ compiler, make and python3 and reinstall leasemux.',
  );
}
