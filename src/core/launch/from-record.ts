import type { Context } from '../context.js';
import type { TerminalRecord } from '../store/terminal-records.js';
import { type Folders, foldersOf } from '../terminals/folders.js';
import type { Program } from './program.js';
import { interactiveShell, userShell } from '../terminals/shell/names.js';
import { copyState, savedState } from '../terminals/shell/saved-state.js';

/** A new shell that is started as the recorded one was, and gets its state. The caller gives it the same profile. */
export function shellFromRecord(
  context: Context,
  record: TerminalRecord | undefined,
  given?: Program,
): { program: Program; programIn(folders: Folders): Program } {
  const from = record && foldersOf(context, record.id, record.headless !== undefined);
  const state = from && context.preferences().shell_state ? savedState(from) : null;
  const started = given ?? record?.shell ?? { argv: [] };
  // $SHELL may have changed since.
  const isAnother =
    state && started.argv.length === 0 && interactiveShell([userShell(context.env)]) !== state.shell;
  const program = isAnother ? { ...started, argv: [state.shell] } : started;
  return {
    program,
    programIn(folders) {
      if (from && state) copyState(from, folders);
      return program;
    },
  };
}
