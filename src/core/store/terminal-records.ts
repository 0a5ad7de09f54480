import type { ProcessIdentity } from '../system/identity.js';
import type { Profile } from './profile-format.js';
import type { SavedPane } from './saved-workspaces.js';
import type { Store } from './store.js';

/** What we know of a terminal that we started. Its id is the spawn token, stamped on the pane. */
export interface TerminalRecord {
  id: string;
  createdAt: number;
  /** The actor that launched it. */
  owner: string;
  /** See `checkOf` in profiles/secrets.ts. */
  secretsCheck?: string;
  profile?: Profile;
  /** For a terminal that an agent launched: the profiles that bounded that agent. */
  ceiling?: string[];
  process?: ProcessIdentity;
  /** A shell that nobody has yet seen at its prompt. */
  awaitsPrompt?: boolean;
  /** The process that types its layout's commands. */
  typist?: ProcessIdentity;
  typistStartedAt?: number;
  /** Set until the call that made it has built the whole layout. `position` is its place in a saved workspace. */
  unfinished?: { by: 'open' | 'repair'; position?: string } | null;
  /** The declared terminal that it is an instance of, and the agent's key for that instance. */
  declared?: string;
  session?: string;
  /** How to start it again: as this shell, as this coding agent, or by typing this line, which is masked. */
  shell?: { argv: readonly string[]; env: Record<string, string> };
  codingAgent?: { agent: string; args: readonly string[]; actor: string };
  command?: string;
  /** Where `launch` started it. */
  cwd?: string;
  /** It has an agent's environment, without inherited secrets. */
  scrubbed?: boolean;
  /** It is a dead pane that holds the place of this one during a restore. */
  standsFor?: SavedPane;
  shared?: boolean;
  /** The key of the layout's pane that it is. */
  declaredPane?: string;
  layoutFile?: string;
  /** The MCP server that launched it, and when that was last known to live. */
  agent?: { process: ProcessIdentity; seenAt: number };
  /** The person has taken it at some time, so it is never closed as abandoned. */
  taken?: boolean;
  headless?: { workspace: { name: string; key: string; root: string }; name: string; host: ProcessIdentity };
}

/** A headless terminal belongs to no tmux server, and is listed with each. */
const NO_SERVER = '';

export function terminalRecords(store: Store): Map<string, TerminalRecord> {
  const rows = store.all<{ id: string; createdAt: number; details: string }>(
    'SELECT id, created_at AS createdAt, details FROM terminals WHERE server IN (?, ?)',
    store.server,
    NO_SERVER,
  );
  return new Map(
    rows.map(({ details, ...row }) => [row.id, { ...(JSON.parse(details) as TerminalRecord), ...row }]),
  );
}

export function addTerminalRecord(store: Store, { id, createdAt, ...details }: TerminalRecord): void {
  store.run(
    'INSERT OR IGNORE INTO terminals (id, server, created_at, details) VALUES (?, ?, ?, ?)',
    id,
    details.headless ? NO_SERVER : store.server,
    createdAt,
    JSON.stringify(details),
  );
}

export function updateTerminalRecord(store: Store, id: string, changes: Partial<TerminalRecord>): void {
  store.run(
    'UPDATE terminals SET details = json_patch(details, ?) WHERE id = ?',
    JSON.stringify(changes),
    id,
  );
}

export function removeTerminalRecord(store: Store, id: string): void {
  store.run('DELETE FROM terminals WHERE id = ?', id);
}

/** Forgets the terminals that have closed by themselves. A young record may be of one that is starting. */
export function removeRecordsExcept(store: Store, living: readonly string[]): void {
  store.run(
    'DELETE FROM terminals WHERE server = ? AND created_at < ? AND id NOT IN (SELECT value FROM json_each(?))',
    store.server,
    Date.now() - 3_600_000,
    JSON.stringify(living),
  );
}

export function clearPlaceholder(store: Store, id: string): void {
  store.run("UPDATE terminals SET details = json_remove(details, '$.standsFor') WHERE id = ?", id);
}
