import type { Call } from '../../context.js';
import { isFailure, LeasemuxError } from '../../errors.js';
import { asWriter } from '../../leases/gate.js';
import { isAgent } from '../../leases/lease-state.js';
import { secretNamesOf } from '../../profiles/profile.js';
import { needlesOf } from '../../secrets.js';
import { isWaitingForInput } from '../../system/input-wait.js';
import { pollFor } from '../../system/waiting.js';
import type { TerminalHandle } from '../handle.js';
import type { Oversight } from '../oversight.js';
import { awaitFirstPrompt } from '../readiness.js';
import { reachEmptyPrompt } from '../shell/prompt.js';
import { quoteFor } from '../shell/quoting.js';
import { foregroundShell, shellState } from '../shell/state.js';
import { signalForeground } from '../signal.js';
import { markFor } from '../typing.js';
import { lookForEnd } from './follow.js';
import { type Bounds, summarise } from './paging.js';
import { recordEarlyOutput } from './recorder.js';
import type { RunEnd } from './recording.js';
import { beginRun, discardRun, endOf, hasStarted, type Run } from './runs.js';
import { maskInSpool, spoolSize } from './spool.js';

export interface RunResult {
  reason: 'exited' | 'waiting_for_input' | 'timeout' | 'terminal_exited';
  exitCode: number | null;
  output: string;
  truncated: boolean;
  exact: boolean;
  /** For `read --cursor`: the output that was left out, or that is still to come. */
  cursor: string | null;
  /** The timeout was the profile's limit, and the command was interrupted. */
  stoppedByLimit?: true;
}

export interface RunRequest {
  command: string;
  timeoutMs: number;
  oversight: Oversight;
  fence?: number;
}

const LOOK_INTERVAL_MS = 120;
/** A command must be seen silent and reading so many times in a row. Many read once, briefly, as they start. */
const WAITING_LOOKS = 2;
const INTERRUPT_GRACE_MS = 2000;

function forEval(shell: string, command: string): string {
  // fish leaves the status as it was after starting a background job.
  const ending = shell === 'fish' && /[^&\\]&\s*$/.test(command) ? ' true' : '';
  return `${command.startsWith('-') ? ' ' : ''}${command}${ending}`;
}

async function begin(
  call: Call,
  terminal: TerminalHandle,
  { command, fence, oversight }: RunRequest,
): Promise<Run> {
  await awaitFirstPrompt(call, terminal);
  return asWriter(call, terminal, { fence }, async (write) => {
    const { shell, utf8 } = await reachEmptyPrompt(call, terminal, write);
    await oversight.judge?.('run', command, { line: command, shell });
    const secretNames = isAgent(call.actor) ? secretNamesOf(terminal.record?.profile) : [];
    const run = beginRun(terminal, await terminal.freeRecorder());
    const text = ` _lmx ${run.nonce}${run.exact ? '' : ' visibly'}; eval ${quoteFor(shell, forEval(shell, command), utf8)}; _lmx`;
    try {
      const mark = await markFor(terminal, text, ['Enter'], { run: run.nonce });
      await write({ text, keys: ['Enter'], mark, record: run.exact ? { ...run, secretNames } : undefined });
      return run;
    } catch (error) {
      if (!isFailure(error, 'outcome_unknown')) discardRun(run);
      throw error;
    }
  });
}

async function follow(
  call: Call,
  terminal: TerminalHandle,
  run: Run,
  timeoutMs: number,
): Promise<RunEnd | 'waiting_for_input' | undefined> {
  let nextLook = Date.now() + (run.exact ? LOOK_INTERVAL_MS : 0);
  let [lastSize, waitingLooks] = [-1, 0];
  const look = async () => {
    recordEarlyOutput(run);
    const end = endOf(run);
    if (end && end.exitCode !== null && !end.shellExited) return end;
    if (Date.now() < nextLook) return undefined;
    nextLook = Date.now() + LOOK_INTERVAL_MS;

    const late = await lookForEnd(terminal, run);
    const size = spoolSize(run.directory);
    const waits =
      !late &&
      hasStarted(run) &&
      size === lastSize &&
      !hasReturnedToPrompt(terminal) &&
      (await isWaitingForInput(terminal.pid, terminal.tty));
    [lastSize, waitingLooks] = [size, waits ? waitingLooks + 1 : 0];
    return late ?? (waitingLooks >= WAITING_LOOKS && !endOf(run) ? 'waiting_for_input' : undefined);
  };
  const end = await pollFor(look, { timeoutMs, maxPauseMs: 15, signal: call.signal });
  return typeof end === 'object' && !end.shellExited && (await isFishLeaving(terminal))
    ? { ...end, shellExited: true }
    : end;
}

// fish runs the rest of the line after `exit`, so only its next prompt shows that it stays.
async function isFishLeaving(terminal: TerminalHandle): Promise<boolean> {
  if ((foregroundShell(terminal)?.name ?? 'fish') !== 'fish') return false;
  const settledPhase = () => {
    const phase = shellState(terminal, terminal.pid)?.phase ?? 'busy';
    return phase !== 'ending' && phase;
  };
  return (await pollFor(settledPhase, { timeoutMs: 3000 })) === 'exited';
}

// The shell reads its next line while the recorder is still catching up with the last.
function hasReturnedToPrompt(terminal: TerminalHandle): boolean {
  const phase = foregroundShell(terminal)?.state?.phase;
  return phase !== undefined && phase !== 'busy';
}

function resultOf(run: Run, end: RunEnd | 'waiting_for_input' | undefined, bounds: Bounds): RunResult {
  const { text: output, truncated, cursor } = summarise(run, bounds);
  const reason =
    typeof end === 'object' ? (end.shellExited ? 'terminal_exited' : 'exited') : (end ?? 'timeout');
  const wasCutOff = reason === 'exited' && endOf(run)?.exitCode === null;
  return {
    reason,
    exitCode: typeof end === 'object' ? end.exitCode : null,
    output,
    truncated,
    exact: run.exact && !wasCutOff,
    cursor,
  };
}

export async function run(call: Call, terminal: TerminalHandle, request: RunRequest): Promise<RunResult> {
  if (request.command.trim() === '')
    throw new LeasemuxError('bad_input', 'The command is empty.', 'Give one, in quotes.');
  const started = await begin(call, terminal, request);
  call.onBegun?.();
  try {
    const { bounds, timeLimitMs } = request.oversight;
    const end = await follow(call, terminal, started, Math.min(request.timeoutMs, timeLimitMs));
    const stoppedByLimit = end === undefined && timeLimitMs <= request.timeoutMs;
    if (stoppedByLimit) await stopAtLimit(call, terminal, started);
    const result = resultOf(started, end, bounds);
    // The person gets the output as it is, but no copy of a secret stays behind.
    if (endOf(started)) maskInSpool(started.directory, needlesOf(call.secrets));
    return { ...result, ...(stoppedByLimit && { stoppedByLimit }) };
  } catch (error) {
    if (!isFailure(error, 'cancelled')) throw error;
    await interrupt({ ...call, signal: undefined }, terminal, started);
    const { text: output } = summarise(started, request.oversight.bounds);
    throw new LeasemuxError(
      'cancelled',
      'The call was cancelled, and its command interrupted.',
      'Read the terminal to see how it ended.',
      { output },
    );
  }
}

async function interrupt(call: Call, terminal: TerminalHandle, started: Run): Promise<void> {
  // Ctrl-C that came before the command would flush the line, and leave the recorder waiting.
  await pollFor(() => hasStarted(started), { timeoutMs: 1000 });
  if (await lookForEnd(terminal, started)) return;
  await asWriter(call, terminal, {}, (write) => write({ keys: ['C-c'] }));
}

async function stopAtLimit(call: Call, terminal: TerminalHandle, started: Run): Promise<void> {
  await interrupt(call, terminal, started);
  const hasEnded = await pollFor(() => lookForEnd(terminal, started), { timeoutMs: INTERRUPT_GRACE_MS });
  // Never the shell itself, whose state the caller still wants.
  if (!hasEnded && !foregroundShell(terminal)) await signalForeground(call, terminal, 'SIGKILL');
}
