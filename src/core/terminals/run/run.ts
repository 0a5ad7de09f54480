import type { Call } from '../../context.js';
import { isFailure, LeasemuxError } from '../../errors.js';
import { asWriter } from '../../leases/gate.js';
import { isAgent } from '../../leases/lease-state.js';
import { secretNamesOf } from '../../profiles/profile.js';
import { type Failure, failures } from '../../run-failures.js';
import { redactionStrings } from '../../redact.js';
import { isWaitingForInput } from '../../system/input-wait.js';
import { ttySize } from '../../system/tty.js';
import { pollFor } from '../../system/waiting.js';
import type { TerminalHandle } from '../handle.js';
import type { TerminalPolicy } from '../policy.js';
import { awaitFirstPrompt } from '../input/readiness.js';
import { reachEmptyPrompt } from '../shell/prompt.js';
import { quoteFor } from '../shell/quoting.js';
import { foregroundShell, shellState } from '../shell/state.js';
import { signalForeground } from '../signal.js';
import { createMark } from '../input/create-mark.js';
import { isFinal, type RunEnd } from './ending.js';
import { detectEnd } from './follow.js';
import { jobsToWatch, type RunOrigin, watchShell } from './origin.js';
import { Output } from './output.js';
import { type Bounds, boundsFor, summarise } from './paging.js';
import { recordEarlyOutput } from './recorder.js';
import { writeRecord } from './records.js';
import { beginRun, discardRun, endOf, hasStarted, type Run } from './runs.js';
import { maskInSpool } from './spool.js';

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
  /** The command has no exit code of its own, for this cause. `exitCode` is then never 0. */
  failure?: Failure;
  /** That cause, as a sentence. */
  message?: string;
}

export interface RunRequest {
  command: string;
  timeoutMs: number;
  policy: TerminalPolicy;
  fence?: number;
  maxJsonBytes?: number;
}

const LOOK_INTERVAL_MS = 120;
/** A command must be seen silent and reading so many times in a row. Many read once, briefly, as they start. */
const WAITING_LOOKS = 2;
const INTERRUPT_GRACE_MS = 2000;
const RECORDER_START_MS = 1000;

function forEval(shell: string, command: string): string {
  // fish leaves the status as it was after starting a background job.
  const ending = shell === 'fish' && /[^&\\]&\s*$/.test(command) ? ' true' : '';
  return `${command.startsWith('-') ? ' ' : ''}${command}${ending}`;
}

async function originFor(terminal: TerminalHandle, command: string): Promise<RunOrigin> {
  const size = await ttySize(terminal.tty);
  const shell = foregroundShell(terminal);
  return {
    time: Date.now(),
    terminalPid: terminal.pid,
    shell: shell && watchShell(shell.name, shell.pid),
    size,
    prompts: shell?.state?.prompts ?? 0,
    jobs: jobsToWatch(command),
  };
}

async function begin(
  call: Call,
  terminal: TerminalHandle,
  { command, fence, policy }: RunRequest,
): Promise<Run> {
  await awaitFirstPrompt(call, terminal);
  return asWriter(call, terminal, { fence }, async (write) => {
    const { shell, utf8 } = await reachEmptyPrompt(call, terminal, write);
    await policy.checkCommand?.('run', command, { line: command, shell });
    const secretNames = isAgent(call.actor) ? secretNamesOf(terminal.record?.profile) : [];
    const origin = await originFor(terminal, command);
    const run = { ...beginRun(terminal, await terminal.freeRecorder()), origin };
    writeRecord(run.directory, 'origin', origin);
    const text = ` _lmx ${run.nonce}${run.exact ? '' : ' visibly'}; eval ${quoteFor(shell, forEval(shell, command), utf8)}; _lmx`;
    try {
      const mark = await createMark(terminal, text, ['Enter'], { run: run.nonce });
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
    if (end && isFinal(end)) return end;
    if (Date.now() < nextLook) return undefined;
    nextLook = Date.now() + LOOK_INTERVAL_MS;

    const late = await detectEnd(terminal, run);
    const { size } = new Output(run);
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
  // A short timeout can come before the recorder has published any output.
  if (end === undefined && run.exact) await pollFor(() => hasStarted(run), { timeoutMs: RECORDER_START_MS });
  const isReported = typeof end === 'object' && !end.shellExited && !end.failure;
  return isReported && (await isFishLeaving(terminal)) ? { ...end, shellExited: true } : end;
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

function reasonOf(
  terminal: TerminalHandle,
  end: RunEnd | 'waiting_for_input' | undefined,
): RunResult['reason'] {
  if (typeof end !== 'object') return end ?? 'timeout';
  // After `exec bash` the terminal has a shell again, and takes the next run.
  if (end.failure === 'shell_replaced' && foregroundShell(terminal)) return 'waiting_for_input';
  return end.shellExited ? 'terminal_exited' : 'exited';
}

function resultOf(
  terminal: TerminalHandle,
  run: Run,
  end: RunEnd | 'waiting_for_input' | undefined,
  bounds: Bounds,
): RunResult {
  const { text: output, truncated, cursor } = summarise(run, bounds);
  const reason = reasonOf(terminal, end);
  const { exitCode = null, failure } = typeof end === 'object' ? end : {};
  const wasCutOff = reason === 'exited' && endOf(run)?.exitCode === null;
  return {
    reason,
    exitCode,
    output,
    truncated,
    exact: run.exact && !wasCutOff,
    cursor,
    ...(failure && { failure, message: failures[failure] }),
  };
}

export async function run(call: Call, terminal: TerminalHandle, request: RunRequest): Promise<RunResult> {
  if (request.command.trim() === '')
    throw new LeasemuxError('bad_input', 'The command is empty.', 'Give one, in quotes.');
  const started = await begin(call, terminal, request);
  call.onBegun?.();
  const { timeLimitMs } = request.policy;
  const bounds = boundsFor(call, request.policy.bounds, request.maxJsonBytes);
  try {
    const end = await follow(call, terminal, started, Math.min(request.timeoutMs, timeLimitMs));
    const stoppedByLimit = end === undefined && timeLimitMs <= request.timeoutMs;
    if (stoppedByLimit) await stopAtLimit(call, terminal, started);
    const result = resultOf(terminal, started, end, bounds);
    // The person gets the output as it is, but no copy of a secret stays behind.
    if (endOf(started)) maskInSpool(started.directory, redactionStrings(call.secrets));
    return { ...result, ...(stoppedByLimit && { stoppedByLimit }) };
  } catch (error) {
    if (!isFailure(error, 'cancelled')) throw error;
    await interrupt({ ...call, signal: undefined }, terminal, started);
    const { text: output } = summarise(started, bounds);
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
  await pollFor(() => hasStarted(started), { timeoutMs: RECORDER_START_MS });
  if (await detectEnd(terminal, started)) return;
  await asWriter(call, terminal, {}, (write) => write({ keys: ['C-c'] }));
}

async function stopAtLimit(call: Call, terminal: TerminalHandle, started: Run): Promise<void> {
  await interrupt(call, terminal, started);
  const hasEnded = await pollFor(() => detectEnd(terminal, started), { timeoutMs: INTERRUPT_GRACE_MS });
  // Never the shell itself, whose state the caller still wants.
  if (!hasEnded && !foregroundShell(terminal)) await signalForeground(call, terminal, 'SIGKILL');
}
