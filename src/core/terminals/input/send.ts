import { ignoringConfigErrors } from '../../agents/catalogue.js';
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { asWriter } from '../../leases/gate.js';
import { formatBytes, limits } from '../../limits.js';
import { CANONICAL_LINE_BYTES, ttyMode } from '../../system/tty.js';
import type { TerminalHandle } from '../handle.js';
import type { TerminalPolicy } from '../policy.js';
import { runningAgent } from '../status/agent-screen.js';
import { createMark } from './create-mark.js';
import { lastInputOf } from './mark.js';
import type { Message, SendOutcome } from './message.js';
import { pasteThenPress, rawModeProgram } from './paste.js';
import { awaitFirstPrompt } from './readiness.js';

/**
 * Rejects oversized text and control characters: ESC could end a bracketed paste, and ^C would send a signal.
 */
export function checkText(text: string): void {
  if (Buffer.byteLength(text) > limits.sendBytes) {
    throw new LeasemuxError(
      'too_large',
      `The text exceeds the limit of ${formatBytes(limits.sendBytes)} per send.`,
      'Put it in a file, or send it in parts.',
    );
  }
  const control = /(?![\t\n\r])[\x00-\x1f\x7f-\x9f]/.exec(text)?.[0];
  if (control === undefined) return;
  const name =
    control === '\x1b' ? 'ESC' : `U+${control.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
  throw new LeasemuxError(
    'bad_input',
    `The text contains the control character ${name}.`,
    "Use --keys to send keys, such as --keys 'Escape C-c'.",
  );
}

async function checkLineLength(terminal: TerminalHandle, added: string): Promise<void> {
  const { address, tty } = terminal;
  const text = added && ' '.repeat(lastInputOf(terminal)?.unfinished ?? 0) + added;
  const isLong = (line: string) => Buffer.byteLength(line) > CANONICAL_LINE_BYTES;
  if (!isLong(text) || !text.split(/[\r\n]/).some(isLong) || !(await ttyMode(tty))?.canonical) return;
  throw new LeasemuxError(
    'line_too_long',
    `The program in ${address} reads whole lines, which the kernel truncates at ${CANONICAL_LINE_BYTES} bytes.`,
    'Nothing was sent. Split the line, or put the text in a file.',
  );
}

export async function send(
  call: Call,
  terminal: TerminalHandle,
  message: Message,
  { checkCommand }: TerminalPolicy,
): Promise<SendOutcome> {
  const { text, keys, fence } = message;
  if (text) await awaitFirstPrompt(call, terminal);
  return asWriter(call, terminal, { fence }, async (write) => {
    await checkLineLength(terminal, text);
    const agent = await runningAgent(
      text === '' && keys.join() === 'C-c' ? ignoringConfigErrors(call) : call,
      terminal,
    );
    if (agent) {
      const { AgentDelivery } = await import('./send-to-agent.js');
      return new AgentDelivery(call, terminal, agent, write).deliver(message);
    }
    if (checkCommand) {
      const { checkSubmittedCommand } = await import('./check-command.js');
      await checkSubmittedCommand(call, terminal, message, checkCommand, write);
    }
    const input = { text, keys, mark: await createMark(terminal, text, keys, { actor: call.actor }) };
    const program = text !== '' && keys.length > 0 ? await rawModeProgram(terminal) : null;
    if (!program) await write(input);
    else if (!(await pasteThenPress(call, terminal, program, input, write))) return 'typed';
    return keys.at(-1) === 'Enter' ? 'submitted' : 'typed';
  });
}
