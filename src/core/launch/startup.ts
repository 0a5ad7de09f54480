import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { changeLease } from '../leases/changes.js';
import type { LeaseAction } from '../leases/transitions.js';
import { updateTerminalRecord } from '../store/terminal-records.js';
import { identify } from '../system/identity.js';
import { pollFor } from '../system/waiting.js';
import { lastBytes, shellWord } from '../format/text.js';
import { finalStatus, stillExists, type TerminalHandle } from '../terminals/handle.js';
import { trimScreen } from '../terminals/read.js';
import { isListening, STARTUP_TIMEOUT_MS } from '../terminals/input/readiness.js';

/** Longer than any start, so that only a launcher that was stopped runs into it. */
export const RESERVATION_MS = 2 * STARTUP_TIMEOUT_MS;
/** A program that lasts this long has started. */
const EARLY_FAILURE_MS = 400;
const STATUS_KNOWN_MS = 2000;

export interface Startup {
  token: string;
  isShell: boolean;
  /** The terms on which the launcher keeps the lease. Null leaves the terminal free. */
  keep: Extract<LeaseAction, { kind: 'activate' }>['keep'];
}

/** Sees a reserved terminal through to its first prompt or its early failure, and ends the reservation. */
export async function waitForStartup(
  call: Call,
  terminal: TerminalHandle,
  { token, isShell, keep }: Startup,
): Promise<void> {
  const { pid, address } = terminal;
  updateTerminalRecord(call.store, token, { process: identify(pid) ?? undefined });

  const hasSettled = async () => {
    if (!(await stillExists(terminal)) || terminal.pid !== pid) {
      throw new LeasemuxError(
        'launch_failed',
        `${address} was closed or replaced while it started.`,
        'Launch it again.',
      );
    }
    return terminal.exited ? terminal.exitCode !== null : isShell && isListening(terminal);
  };
  try {
    await pollFor(hasSettled, {
      timeoutMs: isShell ? STARTUP_TIMEOUT_MS : EARLY_FAILURE_MS,
      signal: call.signal,
    });
    // A busy tmux can be late to notice an end, or to learn its status.
    if (terminal.exited || !identify(pid))
      await pollFor(hasSettled, { timeoutMs: STATUS_KNOWN_MS, signal: call.signal });
  } finally {
    // Also after a cancellation, so that others need not wait for the reservation to run out.
    if (await stillExists(terminal)) {
      await changeLease(call, terminal, { kind: 'activate', token, keep: terminal.exited ? null : keep });
    }
  }
  if (terminal.exited && (terminal.exitCode !== 0 || isShell)) throw await earlyFailure(terminal);
}

async function earlyFailure(terminal: TerminalHandle): Promise<LeasemuxError> {
  const { address } = terminal;
  const exitCode = (await finalStatus(terminal)) ?? null;
  const screen = await terminal.capture({ scrollback: 100 });
  const lines = trimScreen(screen.replace(/^Pane is dead.*$/m, ''))
    .split('\n')
    .filter(Boolean);
  const output = lastBytes(lines.slice(-10).join('\n'), 4096);
  return new LeasemuxError(
    'launch_failed',
    `${address} exited at once with status ${exitCode ?? 'unknown'}${output ? `:\n${output}` : '.'}`,
    `Correct the command and launch it again, or remove the terminal: lmx kill ${shellWord(address)}`,
    { exitCode, output },
  );
}
