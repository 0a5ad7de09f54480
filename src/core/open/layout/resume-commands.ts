// Decides what may still be typed in a pane whose start-up commands were interrupted.
import type { DeclaredCommand } from '../../config/layout/layout.js';
import type { Call } from '../../context.js';
import { isFailure } from '../../errors.js';
import { asWriter } from '../../leases/gate.js';
import type { TerminalHandle } from '../../terminals/handle.js';
import { lastInputOf } from '../../terminals/input/mark.js';
import { draftAtPrompt } from '../../terminals/shell/prompt.js';
import { type ShellState, shellState } from '../../terminals/shell/state.js';
import { endTyping, releaseClaim, typingProgress } from '../../terminals/input/startup-progress.js';
import { shellWord } from '../../format/text.js';

/** Whether the shell has run `typed` commands and nothing else. One that is starting, or has no hooks, cannot say. */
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

/** The position of the next command to type. Without one, the pane's typing has ended. */
export async function resumeTyping(
  call: Call,
  terminal: TerminalHandle,
  commands: readonly DeclaredCommand[],
): Promise<{ from?: number; warning?: string }> {
  const { address, folders, pid } = terminal;
  const claim = typingProgress(folders)?.lastClaim;
  const input = lastInputOf(terminal);
  // tmux stamps the pane in the same step as it types, so the stamp tells whether the last claim was used.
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
    warning: `${address} did not get ${typed > 0 ? 'all of ' : ''}its start-up commands, and ${why}. To start it afresh, run lmx kill ${shellWord(address)}, then lmx open --repair.`,
  };
}
