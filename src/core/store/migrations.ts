/** Entry N migrates the store from format N to N + 1. Never edit a released entry. */
export const migrations: readonly string[] = [
  `
  CREATE TABLE workspaces (
    server TEXT NOT NULL,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    root TEXT NOT NULL,
    opened_at INTEGER NOT NULL,
    closed INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (server, key)
  ) STRICT;

  CREATE TABLE terminals (
    id TEXT PRIMARY KEY,
    server TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    details TEXT NOT NULL
  ) STRICT;

  CREATE TABLE fence_blocks (last INTEGER NOT NULL) STRICT;
  INSERT INTO fence_blocks VALUES (-1);

  CREATE TABLE tickets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    queue TEXT NOT NULL,
    actor TEXT NOT NULL,
    process TEXT NOT NULL,
    expires_at INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE operations (
    server TEXT NOT NULL,
    id TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    process TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    answer TEXT,
    PRIMARY KEY (server, id)
  ) STRICT;
  CREATE INDEX operations_by_age ON operations (started_at);

  CREATE TABLE terminal_notes (
    terminal TEXT NOT NULL,
    topic TEXT NOT NULL,
    value TEXT NOT NULL,
    written_at INTEGER NOT NULL,
    PRIMARY KEY (terminal, topic)
  ) STRICT;

  CREATE TABLE saved_workspaces (
    server TEXT NOT NULL,
    key TEXT NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (server, key)
  ) STRICT;

  CREATE TABLE approvals (
    server TEXT NOT NULL,
    id TEXT NOT NULL,
    state TEXT NOT NULL,
    asked_at INTEGER NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (server, id)
  ) STRICT;

  CREATE TABLE trust (
    repository TEXT NOT NULL,
    digest TEXT NOT NULL,
    root TEXT NOT NULL,
    content TEXT NOT NULL,
    scripts TEXT NOT NULL,
    trusted_at INTEGER NOT NULL,
    PRIMARY KEY (repository, digest, root)
  ) STRICT;

  CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server TEXT NOT NULL,
    time INTEGER NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    terminal TEXT,
    outcome TEXT NOT NULL,
    fence INTEGER,
    extras TEXT NOT NULL,
    origin TEXT UNIQUE
  ) STRICT;
  CREATE INDEX events_by_terminal ON events (server, terminal);
  `,
];
