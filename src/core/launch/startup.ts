import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { lastBytes, shellWord } from '../format/text.js';
import { changeLease } from '../leases/changes.js';
import { updateTerminalRecord } from '../store/terminal-records.js';
import { identify, type ProcessIdentity } from '../system/identity.js';
import { foregroundOf, hasExited } from '../system/processes.js';
import { pollFor } from '../system/waiting.js';
import { finalStatus, remindToReap, stillExists, type TerminalHandle } from '../terminals/handle.js';
import { acceptsFirstInput, STARTUP_TIMEOUT_MS } from '../terminals/input/readiness.js';
import { trimScreen } from '../terminals/read.js';

/** Longer than any startup, so it expires only if the launcher was stopped. */
export const RESERVATION_MS = 2 * STARTUP_TIMEOUT_MS;
/** A program that runs for this long counts as started. */
const EARLY_FAILURE_MS = 400;
const EXIT_STATUS_TIMEOUT_MS = 2000;

export interface LeaseTerms {
  ttl: number;
  /** The lease ends when this process does. */
  process: ProcessIdentity;
}

interface Startup {
  token: string;
  isShell: boolean;
  isSandboxed: boolean;
  /** The lease that the launcher keeps. Without one, the terminal is left free. */
  lease?: LeaseTerms;
}

/** A sandbox runs its program as a job of its own, and each wrapper on the way has the spawn variable's name in its argv. */
function isSandboxStarting(pid: number): boolean {
  const job = foregroundOf(pid);
  return !job || job.pid === pid || job.argv.length === 0 || job.argv.includes('LEASEMUX_SPAWN');
}

/** Waits for a reserved terminal's first prompt or early failure, then ends the reservation. */
export async function waitForStartup(
  call: Call,
  terminal: TerminalHandle,
  { token, isShell, isSandboxed, lease }: Startup,
): Promise<void> {
  const { pid, address } = terminal;
  updateTerminalRecord(call.store, token, { process: identify(pid) ?? undefined });

  const hasSettled = async () => {
    if (!(await stillExists(terminal)) || terminal.pid !== pid) {
      throw new LeasemuxError(
        'launch_failed',
        `${address} was closed or replaced while it was starting.`,
        'Launch it again.',
      );
    }
    if (terminal.exited && terminal.exitCode === null) remindToReap(pid);
    return terminal.exited ? terminal.exitCode !== null : isShell && acceptsFirstInput(terminal);
  };
  try {
    // Until then, an agent would not be recognised, and a prompt would be typed without any of its checks.
    if (isSandboxed && !isShell) {
      const hasProgram = async () => (await hasSettled()) || terminal.exited || !isSandboxStarting(pid);
      await pollFor(hasProgram, { timeoutMs: STARTUP_TIMEOUT_MS, signal: call.signal });
    }
    await pollFor(hasSettled, {
      timeoutMs: isShell ? STARTUP_TIMEOUT_MS : EARLY_FAILURE_MS,
      signal: call.signal,
    });
    // A busy tmux can be slow to notice the exit, or to get its status.
    if (terminal.exited || hasExited(pid))
      await pollFor(hasSettled, { timeoutMs: EXIT_STATUS_TIMEOUT_MS, signal: call.signal });
  } finally {
    // This also runs after a cancellation, so that others need not wait for the reservation to expire.
    if (await stillExists(terminal)) {
      await changeLease(call, terminal, {
        kind: 'activate',
        token,
        keep: terminal.exited ? null : (lease ?? null),
      });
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
    `${address} exited immediately with status ${exitCode ?? 'unknown'}${output ? `:\n${output}` : '.'}`,
    `Fix the command and launch it again. To remove the terminal, run: lmx kill ${shellWord(address)}`,
    { exitCode, output },
  );
}
