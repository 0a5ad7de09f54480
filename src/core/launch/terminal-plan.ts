import type { Size } from '../config/size.js';
import type { TerminalRecord } from '../store/terminal-records.js';
import type { Folders } from '../terminals/folders.js';
import type { Program } from './program.js';

/** What one terminal starts. Launch, fork, restart, restore and layouts all produce this. */
export interface TerminalPlan {
  /** Empty for an unnamed pane. */
  name: string;
  cwd: string;
  program: Program;
  size?: Size;
  /** Do not read the project file for its `env:` and `ports:`. */
  plain?: boolean;
  /** Writes the files that the program needs into the new terminal's folders. Its result overrides `program`. */
  setUp?(folders: Folders): Program;
  /** Fields for the terminal's record. `profile` and `scrubbed` also decide how the program is confined. */
  record?: Partial<TerminalRecord>;
}
