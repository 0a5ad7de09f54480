// Decides which startup commands can still be typed in a pane after an interruption.
import type { DeclaredCommand } from '../../config/layout/layout.js';
import type { Call } from '../../context.js';
import { isFailure } from '../../errors.js';
import { shellWord } from '../../format/text.js';
import { asWriter } from '../../leases/gate.js';
import type { TerminalHandle } from '../../terminals/handle.js';
import { lastInputOf } from '../../terminals/input/mark.js';
import {
  endPasting,
  endTyping,
  releaseClaim,
  typingProgress,
} from '../../terminals/input/startup-progress.js';
import { draftAtPrompt } from '../../terminals/shell/prompt.js';
import { type ShellState, shellState } from '../../terminals/shell/state.js';

/**
 * Whether the shell has run exactly `typed` commands. One that is still starting, or has no hooks, reports no count.
 */
function hasRunOnly(typed: number, shell: ShellState | null, hadInput: boolean): boolean {
  if (typed === 0 && hadInput) return false;
  if (!shell || shell.prompts === 0) return typed === 0;
  return shell.phase === 'prompt' && shell.prompts === typed + 1;
}

async function mayHaveDraft(call: Call, terminal: TerminalHandle): Promise<boolean> {
  try {
    const draft = await asWriter(call, terminal, {}, (write) => draftAtPrompt(call, terminal, write));
    return draft !== null && (draft.text !== '' || draft.isContinued || draft.inViCommandMode);
  } catch (error) {
    if (isFailure(error, 'lease_held', 'person_typing', 'terminal_busy', 'terminal_exited')) return true;
    throw error;
  }
}

/** Returns the index of the next command to type in `from`. If there is none, the pane's startup commands are over. */
export async function resumeStartupCommands(
  call: Call,
  terminal: TerminalHandle,
  commands: readonly DeclaredCommand[],
): Promise<{ from?: number; warning?: string }> {
  const { address, folders, pid } = terminal;
  endPasting(folders);
  const claim = typingProgress(folders)?.lastClaim;
  const input = lastInputOf(terminal);
  // tmux marks the pane atomically with typing, so the mark shows whether the last claimed command was typed.
  const isUnused = claim !== undefined && (input === null || input.time < claim.time);
  const typed = claim ? claim.position + (isUnused ? 0 : 1) : 0;
  if (typed > 0 && typed >= commands.length) {
    endTyping(folders);
    return {};
  }

  const shell = shellState(terminal, pid);
  const isUntouched =
    hasRunOnly(typed, shell, input !== null) &&
    !(shell?.phase === 'prompt' && (await mayHaveDraft(call, terminal)));
  if (commands.length > 0 && isUntouched) {
    if (isUnused) releaseClaim(folders, claim);
    return { from: typed };
  }
  endTyping(folders);
  const why = commands.length > 0 ? 'it is in use now' : 'they are no longer declared';
  return {
    warning: `${address} did not get ${typed > 0 ? 'all of ' : ''}its startup commands, and ${why}. To start it again, run lmx kill ${shellWord(address)}, then lmx open --repair.`,
  };
}
