import type { Preferences } from './config/preferences.js';
import type { UserFile } from './config/schema.js';
import type { Entry } from './store/journal.js';
import type { Profile } from './store/profile-format.js';
import type { Store } from './store/store.js';
import type { Environment, Paths } from './system/environment.js';
import type { Tmux } from './tmux/gateway.js';

/** What an agent that is served over MCP may access. */
export interface Scope {
  root: string;
  /** The agent's workspace, since several can share a root. Defaults to the root's own. */
  key?: string;
  reach: 'own' | 'workspace';
  profile?: string;
  /** Set if the agent's own process is sandboxed. Its profile is as it was at launch, and is part of its ceiling. */
  sandboxed?: { profile: Profile; unattended?: boolean };
}

/** The dependencies that all calls of one authority share. Created in operations/authority.ts. */
export interface Context {
  env: Environment;
  cwd: string;
  paths: Paths;
  tmux: Tmux;
  store: Store;
  backend: 'tmux' | 'pty';
  scope?: Scope;
  /** The profiles that restrict a remote agent on its own machine. They also apply here. */
  callersCeiling?: { names: string[]; profiles: UserFile['profiles'] };
  preferences(): Preferences;
  userFile(section?: keyof UserFile): Promise<UserFile>;
}

/** One operation in progress. */
export interface Call extends Context {
  actor: string;
  signal?: AbortSignal;
  /**
   * The secret values that this call has read. They are redacted from stored data and from replies to agents.
   */
  secrets: string[];
  /** Called when a long operation has finished typing its input. */
  onBegun?(): void;
  onProgress?(text: string): void;
  /** Delivers a part of the result early. The result still has all of it. */
  onPartial?(part: object): void;
  /** Adds to the journal entry that is written when the operation ends. */
  note(facts: Partial<Entry>): void;
}
