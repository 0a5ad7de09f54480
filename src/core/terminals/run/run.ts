import type { Call } from '../../context.js';
import { isFailure, LeasemuxError } from '../../errors.js';
import { asWriter } from '../../leases/gate.js';
import { isAgent } from '../../leases/lease-state.js';
import { secretNamesOf } from '../../profiles/profile.js';
import { redactionStrings } from '../../redact.js';
import { type Failure, failures } from '../../run-failures.js';
import { orUnknown, UNKNOWN } from '../../system/processes.js';
import { pollFor } from '../../system/waiting.js';
import type { TerminalHandle } from '../handle.js';
import { createMark } from '../input/create-mark.js';
import { awaitFirstPrompt } from '../input/readiness.js';
import type { TerminalPolicy } from '../policy.js';
import { reachEmptyPrompt } from '../shell/prompt.js';
import { quoteFor } from '../shell/quoting.js';
import { addUnsavedNames } from '../shell/saved-state.js';
import { secretlyReadVariables } from '../shell/secret-reads.js';
import { foregroundShell, shellState } from '../shell/state.js';
import { signalForeground } from '../signal.js';
import { awaitsInput } from '../status/input-request.js';
import { isFinal, type RunEnd } from './ending.js';
import { detectEnd } from './follow.js';
import { jobsToWatch, type RunOrigin, stoppedJobsOf, watchShell } from './origin.js';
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
  /** For `read --cursor`: the output that was omitted, or that has not arrived yet. */
  cursor: string | null;
  /** The profile's time limit was reached, and the command was interrupted. */
  stoppedByLimit?: true;
  /** Why the command has no exit code of its own. If set, `exitCode` is never 0. */
  failure?: Failure;
  /** A readable description of `failure`. */
  message?: string;
}

interface RunRequest {
  command: string;
  timeoutMs: number;
  policy: TerminalPolicy;
  fence?: number;
  maxJsonBytes?: number;
}

const POLL_INTERVAL_MS = 120;
/**
 * A command counts as waiting for input after this many consecutive polls find it silent and reading. Many
 * commands read once, briefly, at startup.
 */
const WAITING_POLLS = 2;
const INTERRUPT_GRACE_MS = 2000;
const RECORDER_START_TIMEOUT_MS = 1000;

function forEval(shell: string, command: string): string {
  // fish does not reset $status after starting a background job.
  const ending = shell === 'fish' && /[^&\\]&\s*$/.test(command) ? ' true' : '';
  return `${command.startsWith('-') ? ' ' : ''}${command}${ending}`;
}

function originFor(terminal: TerminalHandle, command: string, size: RunOrigin['size']): RunOrigin {
  const shell = foregroundShell(terminal);
  return {
    time: Date.now(),
    terminalPid: terminal.pid,
    shell: shell && watchShell(shell.name, shell.pid),
    size,
    prompts: shell?.state?.prompts ?? 0,
    jobs: jobsToWatch(command),
    stoppedBefore: shell ? stoppedJobsOf(shell.pid) : [],
  };
}

async function begin(
  call: Call,
  terminal: TerminalHandle,
  { command, fence, policy }: RunRequest,
): Promise<Run> {
  await awaitFirstPrompt(call, terminal);
  return asWriter(call, terminal, { fence }, async (write) => {
    const { shell, utf8, size, view } = await reachEmptyPrompt(call, terminal, write);
    await policy.checkCommand?.('run', command, { line: command, shell });
    const secretNames = isAgent(call.actor) ? secretNamesOf(terminal.record?.profile) : [];
    addUnsavedNames(terminal.folders, secretlyReadVariables(command));
    const origin = originFor(terminal, command, size);
    const run = { ...beginRun(terminal, await terminal.freeRecorder()), origin };
    writeRecord(run.directory, 'origin', origin);
    const text = ` _lmx ${run.nonce}${run.exact ? '' : ' visibly'}; eval ${quoteFor(shell, forEval(shell, command), utf8)}; _lmx`;
    try {
      const mark = await createMark(terminal, text, ['Enter'], {
        run: run.nonce,
        actor: call.actor,
        seen: view,
      });
      const secrets = secretNames.length > 0 ? call.secrets : [];
      const record = { ...run, secretNames, secrets, terminalFolder: terminal.folders.root };
      await write({ text, keys: ['Enter'], mark, record: run.exact ? record : undefined });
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
  let nextPollAt = Date.now() + (run.exact ? POLL_INTERVAL_MS : 0);
  let [lastSize, waitingPolls] = [-1, 0];
  const poll = async () => {
    recordEarlyOutput(run);
    const end = endOf(run);
    if (end && isFinal(end)) return end;
    if (Date.now() < nextPollAt) return undefined;
    nextPollAt = Date.now() + POLL_INTERVAL_MS;

    const detected = await detectEnd(terminal, run);
    const { size } = new Output(run);
    const waits =
      !detected &&
      hasStarted(run) &&
      size === lastSize &&
      (await awaitsInput(terminal)) &&
      !hasReturnedToPrompt(terminal);
    [lastSize, waitingPolls] = [size, waits ? waitingPolls + 1 : 0];
    return detected ?? (waitingPolls >= WAITING_POLLS && !endOf(run) ? 'waiting_for_input' : undefined);
  };
  const end = await pollFor(poll, { timeoutMs, maxPauseMs: 15, signal: call.signal });
  // A short timeout can come before the recorder has published any output.
  if (end === undefined && run.exact)
    await pollFor(() => hasStarted(run), { timeoutMs: RECORDER_START_TIMEOUT_MS });
  const isReported = typeof end === 'object' && !end.shellExited && !end.failure;
  return isReported && (await isFishExiting(terminal)) ? { ...end, shellExited: true } : end;
}

// fish runs the rest of the line after `exit`, so only its next prompt shows that it is still running.
async function isFishExiting(terminal: TerminalHandle): Promise<boolean> {
  const shell = orUnknown(() => foregroundShell(terminal));
  if (shell && shell !== UNKNOWN && shell.name !== 'fish') return false;
  const settledPhase = () => {
    const phase = shellState(terminal, terminal.pid)?.phase ?? 'busy';
    return phase !== 'ending' && phase;
  };
  return (await pollFor(settledPhase, { timeoutMs: 3000 })) === 'exited';
}

// The shell can be back at its prompt while the recorder is still processing the command's output.
function hasReturnedToPrompt(terminal: TerminalHandle): boolean {
  const phase = foregroundShell(terminal)?.state?.phase;
  return phase !== undefined && phase !== 'busy';
}

function reasonOf(
  terminal: TerminalHandle,
  end: RunEnd | 'waiting_for_input' | undefined,
): RunResult['reason'] {
  if (typeof end !== 'object') return end ?? 'timeout';
  // After `exec bash` the terminal has a shell again, and can accept another run.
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
    throw new LeasemuxError('bad_input', 'The command is empty.', 'Pass a command, in quotes.');
  const started = await begin(call, terminal, request);
  call.onBegun?.();
  const { timeLimitMs } = request.policy;
  const bounds = boundsFor(call, request.policy.bounds, request.maxJsonBytes);
  try {
    const end = await follow(call, terminal, started, Math.min(request.timeoutMs, timeLimitMs));
    const stoppedByLimit = end === undefined && timeLimitMs <= request.timeoutMs;
    if (stoppedByLimit) await stopAtLimit(call, terminal, started);
    const result = resultOf(terminal, started, end, bounds);
    // The user gets unmasked output, but no secret is left on disk.
    if (endOf(started)) maskInSpool(started.directory, redactionStrings(call.secrets));
    return { ...result, ...(stoppedByLimit && { stoppedByLimit }) };
  } catch (error) {
    if (!isFailure(error, 'cancelled')) throw error;
    await interrupt({ ...call, signal: undefined }, terminal, started);
    const { text: output } = summarise(started, bounds);
    throw new LeasemuxError(
      'cancelled',
      'The call was cancelled, and its command was interrupted.',
      'Read the terminal to see how it ended.',
      { output },
    );
  }
}

async function interrupt(call: Call, terminal: TerminalHandle, started: Run): Promise<void> {
  // A Ctrl-C before the command starts would discard the line and leave the recorder waiting.
  await pollFor(() => hasStarted(started), { timeoutMs: RECORDER_START_TIMEOUT_MS });
  if (await detectEnd(terminal, started)) return;
  await asWriter(call, terminal, {}, (write) => write({ keys: ['C-c'] }));
}

async function stopAtLimit(call: Call, terminal: TerminalHandle, started: Run): Promise<void> {
  await interrupt(call, terminal, started);
  const hasEnded = await pollFor(() => detectEnd(terminal, started), { timeoutMs: INTERRUPT_GRACE_MS });
  // Never kill the shell itself, since the caller still needs its state.
  if (!hasEnded && !foregroundShell(terminal)) await signalForeground(call, terminal, 'SIGKILL');
}
