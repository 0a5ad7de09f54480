import { constants } from 'node:os';
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { shellWord } from '../format/text.js';
import { asWriter } from '../leases/gate.js';
import { terminalExited } from '../leases/refusals.js';
import { foregroundOf } from '../system/processes.js';
import { sendSignal } from '../system/terminate.js';
import type { TerminalHandle } from './handle.js';

export function parseSignal(text: string): NodeJS.Signals {
  const wanted = `SIG${text.toUpperCase().replace(/^SIG/, '')}`;
  const [name] =
    Object.entries(constants.signals).find(
      ([known, number]) => known === wanted || String(number) === text,
    ) ?? [];
  if (name) return name as NodeJS.Signals;
  throw new LeasemuxError(
    'bad_input',
    `"${text}" is not a signal.`,
    'Use a name such as INT, TERM, HUP or KILL, or its number.',
  );
}

export function signalForeground(
  call: Call,
  terminal: TerminalHandle,
  signal: NodeJS.Signals,
  fence?: number,
): Promise<void> {
  return asWriter(call, terminal, { fence }, async (write) => {
    // An empty write makes the backend verify the lease.
    await write({});
    const foreground = foregroundOf(terminal.pid);
    if (!foreground) throw terminalExited(terminal);
    if (sendSignal(-foreground.pid, signal)) return;
    throw new LeasemuxError(
      'not_allowed',
      `Cannot signal the job in ${terminal.address}: it has ended, or belongs to another user.`,
      `Send Ctrl-C instead. Run: lmx send ${shellWord(terminal.address)} --keys C-c`,
    );
  });
}
