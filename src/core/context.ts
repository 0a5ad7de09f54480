import type { Preferences } from './config/preferences.js';
import type { Entry } from './store/journal.js';
import type { Store } from './store/store.js';
import type { Environment, Paths } from './system/environment.js';
import type { Tmux } from './tmux/gateway.js';

/** What one authority works with. Wired by hand in operations/authority.ts. */
export interface Context {
  env: Environment;
  cwd: string;
  paths: Paths;
  tmux: Tmux;
  store: Store;
  preferences(): Preferences;
}

/** One operation in progress. */
export interface Call extends Context {
  actor: string;
  signal?: AbortSignal;
  /** Adds to the journal entry that is written when the operation ends. */
  note(facts: Partial<Entry>): void;
}
