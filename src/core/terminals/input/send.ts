import { ignoringConfigErrors } from '../../agents/catalogue.js';
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { asWriter } from '../../leases/gate.js';
import { limits } from '../../limits.js';
import { CANONICAL_LINE_BYTES, ttyMode } from '../../system/tty.js';
import { runningAgent } from '../status/agent-screen.js';
import type { TerminalHandle } from '../handle.js';
import { lastInputOf } from './mark.js';
import type { TerminalPolicy } from '../policy.js';
import { pasteThenPress, rawModeProgram } from './paste.js';
import { awaitFirstPrompt } from './readiness.js';
import { createMark } from './create-mark.js';

export interface Message {
  text: string;
  keys: readonly string[];
  fence?: number;
  /** Skip the checks for a draft and a dialog. */
  force?: boolean;
  /** The keys were named by the caller, and so may answer a dialog. */
  answers?: boolean;
}

export type SendOutcome = 'submitted' | 'typed' | 'queued' | 'unconfirmed';

/** Control characters are keys, not text: ESC could end a bracketed paste, and ^C would be a signal. */
export function checkText(text: string): void {
  if (Buffer.byteLength(text) > limits.sendBytes) {
    throw new LeasemuxError(
      'too_large',
      'The text is over the limit of 8 MiB for one send.',
      'Put it in a file, or send it in parts.',
    );
  }
  const control = /(?![\t\n\r])[\x00-\x1f\x7f-\x9f]/.exec(text)?.[0];
  if (control === undefined) return;
  const name =
    control === '\x1b' ? 'ESC' : `U+${control.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
  throw new LeasemuxError(
    'bad_input',
    `The text holds the control character ${name}.`,
    "Send keys with --keys, such as --keys 'Escape C-c'.",
  );
}

async function checkLineLength(terminal: TerminalHandle, added: string): Promise<void> {
  const { address, tty } = terminal;
  const text = added && ' '.repeat(lastInputOf(terminal)?.unfinished ?? 0) + added;
  const isLong = (line: string) => Buffer.byteLength(line) > CANONICAL_LINE_BYTES;
  if (!isLong(text) || !text.split(/[\r\n]/).some(isLong) || !(await ttyMode(tty))?.canonical) return;
  throw new LeasemuxError(
    'line_too_long',
    `The program in ${address} reads whole lines, and the kernel cuts those at ${CANONICAL_LINE_BYTES} bytes.`,
    'Nothing was sent. Break the line, or put the text in a file.',
  );
}

export async function send(
  call: Call,
  terminal: TerminalHandle,
  message: Message,
  { checkCommand: judge }: TerminalPolicy,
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
    if (judge)
      await (await import('./check-command.js')).checkSubmittedCommand(call, terminal, message, judge, write);
    const input = { text, keys, mark: await createMark(terminal, text, keys) };
    const program = text !== '' && keys.length > 0 ? await rawModeProgram(terminal) : null;
    if (!program) await write(input);
    else if (!(await pasteThenPress(call, terminal, program, input, write))) return 'typed';
    return keys.at(-1) === 'Enter' ? 'submitted' : 'typed';
  });
}
