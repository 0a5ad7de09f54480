// A command that an agent started may stop to ask for something that only the user has, such as a password.
import { isAgent } from '../../leases/lease-state.js';
import { type TtyMode, ttyMode } from '../../system/tty.js';
import type { TerminalHandle } from '../handle.js';
import { shellState } from '../shell/state.js';
import { lastInputOf } from './mark.js';

export const isPasswordMode = (mode: TtyMode | null) => mode?.canonical === true && !mode.echo;

/** The agent whose run or send the terminal is still busy with, if any. */
export function agentOfCommand(terminal: TerminalHandle): string | undefined {
  const { agent, prompts } = lastInputOf(terminal) ?? {};
  if (typeof agent !== 'string' || terminal.exited) return undefined;
  const state = shellState(terminal, terminal.pid);
  if (state && prompts !== undefined)
    return state.phase === 'busy' && state.prompts === prompts ? agent : undefined;
  // Without a shell's reports, only a lease or ownership shows that the user has not moved on.
  const { lease, record } = terminal;
  return lease.grant || record?.owner === agent ? agent : undefined;
}

/** Whether nothing about this input may be kept: it is a password, or the user's answer to an agent's command. */
export async function isPrivateInput(actor: string, terminal: TerminalHandle): Promise<boolean> {
  if (!isAgent(actor) && agentOfCommand(terminal)) return true;
  const isAtPrompt = shellState(terminal, terminal.pid)?.phase === 'prompt';
  return !isAtPrompt && isPasswordMode(await ttyMode(terminal.tty));
}
