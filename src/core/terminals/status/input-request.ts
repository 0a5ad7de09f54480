import { isFailure } from '../../errors.js';
import { shortened } from '../../format/shortened.js';
import { limits } from '../../limits.js';
import { maskSecrets } from '../../redact.js';
import { isWaitingForInput } from '../../system/input-wait.js';
import { processSource, UNKNOWN } from '../../system/processes.js';
import { hasBlockedReader, ttyMode } from '../../system/tty.js';
import type { InputRequest } from '../../types.js';
import type { TerminalHandle } from '../handle.js';
import { agentOfCommand, isPasswordMode } from '../input/agent-command.js';

/** Programs that draw their own asterisks read in raw mode, so only their wording identifies them. */
const asksForSecret = /pass(word|phrase|code)|\b(pin|token|secret|otp)\b/i;

/** Where the system cannot tell what a process waits for, as on macOS, echo being off is the only sign. */
export async function awaitsInput({ pid, tty }: TerminalHandle): Promise<boolean> {
  if ((await isWaitingForInput(pid, tty)) === true) return true;
  // A password prompt with a timeout waits in a select.
  const sleeps = processSource.foregroundSleeps(pid, tty);
  return (sleeps === UNKNOWN || sleeps.includes('select')) && isPasswordMode(await ttyMode(tty));
}

async function readRequest(terminal: TerminalHandle, actor: string): Promise<InputRequest | undefined> {
  const [{ rows, firstRow, cursor, joined }, mode] = await Promise.all([
    terminal.view(),
    ttyMode(terminal.tty),
  ]);
  const row = rows[cursor.row - firstRow]?.trim() ?? '';
  // A server that also listens for keys leaves the cursor on an empty line, and asks nothing.
  if (!row && !isPasswordMode(mode) && !hasBlockedReader(terminal.tty)) return undefined;
  const line = joined.split('\n').findLast((text) => text.trim() !== '' && text.includes(row)) ?? row;
  // Asterisks would give away the length of a password.
  const prompt = line.replace(/[\s*•●]+$/, '').trim();
  return {
    actor,
    prompt: shortened(maskSecrets(prompt), limits.questionCharacters),
    secret: isPasswordMode(mode) || asksForSecret.test(prompt),
  };
}

/** What an agent's command in this terminal is waiting for, if it is waiting for input. */
export async function inputRequestOf(terminal: TerminalHandle): Promise<InputRequest | undefined> {
  const actor = agentOfCommand(terminal);
  if (actor === undefined || !(await awaitsInput(terminal))) return undefined;
  return readRequest(terminal, actor).catch((error: unknown) => {
    if (isFailure(error, 'not_found')) return undefined;
    throw error;
  });
}
