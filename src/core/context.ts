import type { Preferences } from './config/preferences.js';
import type { UserFile } from './config/schema.js';
import type { Entry } from './store/journal.js';
import type { Store } from './store/store.js';
import type { Environment, Paths } from './system/environment.js';
import type { Tmux } from './tmux/gateway.js';

/** The bounds of an agent that is served over MCP. */
export interface Scope {
  root: string;
  reach: 'own' | 'workspace';
  profile?: string;
}

/** What one authority works with. Wired by hand in operations/authority.ts. */
export interface Context {
  env: Environment;
  cwd: string;
  paths: Paths;
  tmux: Tmux;
  store: Store;
  backend: 'tmux' | 'pty';
  scope?: Scope;
  /** The ceiling that an agent on another machine has there, which also binds it here. */
  callersCeiling?: { names: string[]; profiles: UserFile['profiles'] };
  preferences(): Preferences;
  userFile(section?: keyof UserFile): Promise<UserFile>;
}

/** One operation in progress. */
export interface Call extends Context {
  actor: string;
  signal?: AbortSignal;
  /** The values of the secrets that this call has met. None is stored, or reaches an agent. */
  secrets: string[];
  /** Says that a long operation has typed what it had to. */
  onBegun?(): void;
  onProgress?(text: string): void;
  /** Adds to the journal entry that is written when the operation ends. */
  note(facts: Partial<Entry>): void;
}
