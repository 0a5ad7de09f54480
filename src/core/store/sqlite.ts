import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { LeasemuxError } from '../errors.js';

export type SqlValue = string | number | null;

export interface Statement {
  all(...values: SqlValue[]): unknown[];
  run(...values: SqlValue[]): { changes: number | bigint; lastInsertRowid: number | bigint };
}

/** The interface that node:sqlite and better-sqlite3 have in common. */
export interface Connection {
  exec(sql: string): unknown;
  prepare(sql: string): Statement;
  close(): unknown;
}

type Driver = new (path: string, options?: object) => Connection;

/** SQLite before 3.51.3 can corrupt a write-ahead log that several processes share. */
export function isWalSafe(version: string): boolean {
  const [major = 0, minor = 0, patch = 0] = version.split('.').map(Number);
  return major * 1e6 + minor * 1e3 + patch >= 3_051_003;
}

function openBuiltIn(path: string, readOnly: boolean): Connection | undefined {
  // Suppress the warning that some Node releases print because the module is experimental.
  const emitWarning = process.emitWarning.bind(process);
  process.emitWarning = () => undefined;
  try {
    const sqlite = process.getBuiltinModule('node:sqlite') as { DatabaseSync: Driver } | undefined;
    return sqlite && new sqlite.DatabaseSync(path, { readOnly });
  } finally {
    process.emitWarning = emitWarning;
  }
}

// Searches the same directories as require, in a fifth of the time.
function findAddon(directory = dirname(import.meta.filename)): string | undefined {
  const path = `${directory}/node_modules/better-sqlite3/build/Release/better_sqlite3.node`;
  if (existsSync(path)) return path;
  return directory === dirname(directory) ? undefined : findAddon(dirname(directory));
}

// Cached, because a native addon can be loaded only once.
let addon: object | undefined;

function openWithAddon(path: string, readonly: boolean): Connection | undefined {
  if (!addon) {
    const addonPath = findAddon();
    if (!addonPath) return undefined;
    const loaded = { exports: {} };
    process.dlopen(loaded, addonPath);
    addon = loaded.exports;
  }
  // The package's JavaScript is bundled, which halves its load time, so its version must be pinned.
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- optional, and loaded synchronously
  const Database = require('better-sqlite3/lib/database.js') as Driver;
  return new Database(path, { nativeBinding: addon, readonly });
}

export function connect(path: string, { readOnly = false } = {}): Connection {
  const preferred = isWalSafe(process.versions.sqlite ?? '') ? openBuiltIn(path, readOnly) : undefined;
  const connection = preferred ?? openWithAddon(path, readOnly) ?? openBuiltIn(path, readOnly);
  if (connection) return connection;
  throw new LeasemuxError(
    'store_unavailable',
    `Node ${process.versions.node} has no SQLite, and the better-sqlite3 package is not installed.`,
    'Use Node 22.13 or later, or install a C++ compiler, make and python3 and reinstall leasemux.',
  );
}
