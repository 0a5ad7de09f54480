import type { ProcessIdentity } from '../system/identity.js';
import type { Delegation } from './delegation-format.js';
import type { Profile } from './profile-format.js';
import type { Store } from './store.js';

/**
 * The stored record of a terminal that we started. Its id is the spawn token, which is also set on the pane.
 */
export interface TerminalRecord {
  id: string;
  createdAt: number;
  /** The actor that launched it. */
  owner: string;
  /** See `secretsFingerprint` in profiles/secrets.ts. */
  secretsCheck?: string;
  profile?: Profile;
  /** For a terminal launched by an agent: the profiles that restricted that agent. */
  ceiling?: string[];
  process?: ProcessIdentity;
  /** True for a shell that has not yet been seen at its prompt. */
  awaitsPrompt?: boolean;
  /** The helper process that types the layout's startup commands. */
  typist?: ProcessIdentity;
  typistStartedAt?: number;
  /**
   * Set until the call that created it has built the whole layout. `position` locates it in a saved
   * workspace.
   */
  unfinished?: { by: 'open' | 'repair'; position?: string } | null;
  /** The declared terminal that this is an instance of, and the agent's key for the instance. */
  declared?: string;
  session?: string;
  /** How to restart it: as this shell, as this coding agent, or by typing this command (secrets masked). */
  shell?: { argv: readonly string[]; env: Record<string, string> };
  codingAgent?: {
    agent: string;
    args: readonly string[];
    actor: string;
    delegation?: Delegation;
    unattended?: boolean;
    scope?: 'own' | 'workspace';
  };
  command?: string;
  /** The directory in which `launch` started it. */
  cwd?: string;
  /** True if it has an agent's environment, with inherited secrets removed. */
  scrubbed?: boolean;
  /** For a dead placeholder pane during a restore: the saved pane that will replace it. */
  standsFor?: SavedPane;
  /** It was restored with an agent's result that the user had not viewed. */
  unread?: boolean;
  /** The conversation that a restore resumed in its shell. */
  resumedConversation?: string;
  shared?: boolean;
  /** It runs the project's check, or the git hooks of a landing. */
  check?: boolean;
  /** It runs a worktree's setup commands. */
  setup?: boolean;
  /** The key of its pane in the layout. */
  declaredPane?: string;
  layoutFile?: string;
  /** The MCP server that launched it, and when that server was last seen alive. */
  agent?: { process: ProcessIdentity; seenAt: number };
  /** The user has taken it over at least once, so it is never closed as abandoned. */
  taken?: boolean;
  headless?: { workspace: { name: string; key: string; root: string }; name: string; host: ProcessIdentity };
}

/** An agent that was started by typing in a shell. */
export interface SavedAgent {
  /** The command line that starts it again, with secrets masked. */
  command: string;
  /** The command resumes its conversation, and is safe to submit. */
  resumes: boolean;
  conversationId?: string;
}

export interface SavedPane {
  name: string;
  cwd: string;
  focus: boolean;
  /** Absent for a pane that the user created in tmux. */
  record?: TerminalRecord;
  /** The id under which its agent's turn is noted. */
  terminalId?: string;
  agent?: SavedAgent;
}

/** A headless terminal belongs to no tmux server, and is listed for every server. */
const NO_SERVER = '';

/** With `ids`, the server's other records are left out, but no headless one is. */
export function terminalRecords(store: Store, ids?: readonly string[]): Map<string, TerminalRecord> {
  const rows = store.all<{ id: string; createdAt: number; details: string }>(
    `SELECT id, created_at AS createdAt, details FROM terminals
     WHERE server = ? OR server = ?${ids ? ' AND id IN (SELECT value FROM json_each(?))' : ''}`,
    NO_SERVER,
    store.server,
    ...(ids ? [JSON.stringify(ids)] : []),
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

/**
 * Deletes the records of terminals that have closed. Recent records are kept: their terminal may still be
 * starting.
 */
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
