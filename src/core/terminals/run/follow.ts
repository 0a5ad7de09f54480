import { existsSync } from 'node:fs';
import { isFailure } from '../../errors.js';
import { ageOf, processThrottle, UNKNOWN, unknownIfUnavailable } from '../../system/processes.js';
import { pollFor } from '../../system/waiting.js';
import { stillExists, type TerminalHandle } from '../handle.js';
import { foregroundShell, shellState } from '../shell/state.js';
import { failed, isFinal, type RunEnd, unlessSuspended } from './ending.js';
import { detectLoss } from './loss.js';
import { type Origin, originOf } from './origin.js';
import { recorderHasGone } from './recorder.js';
import { writeRecord } from './records.js';
import { abandonRun, endOf, endRun, hasStarted, type Run } from './runs.js';
import { replaceSpool } from './spool.js';

const RECORDER_LAG_MS = 5000;
/**
 * How long to wait for final output. A surviving pane keeps its pipe open, so its recorder may never exit.
 */
const LAST_OUTPUT_MS = 300;

/**
 * When the user's own `pipe-pane` prevents recording, the marks are printed visibly and the output is the
 * text between them.
 */
async function copyFromScreen(terminal: TerminalHandle, run: Run): Promise<void> {
  const screen = await terminal.capture({ scrollback: Infinity }).catch((error: unknown) => {
    if (!isFailure(error, 'not_found')) throw error;
  });
  if (screen === undefined) return;
  const start = new RegExp(`\\[lmx ${run.nonce} start\\] *\\n`).exec(screen);
  const end = new RegExp(`\\[lmx ${run.nonce} (end|exit)=(\\d+)\\]`).exec(screen);
  // With neither mark, the run has not started if its command line is visible. Otherwise its start has
  // scrolled away.
  if (!start && !end && screen.includes(`_lmx ${run.nonce}`)) return;
  const output = screen.slice(start ? start.index + start[0].length : 0, end?.index);

  replaceSpool(run.directory, Buffer.from((end ? output : output.trimEnd()).replace(/ +$/gm, '')));
  writeRecord(run.directory, 'started', true);
  if (!end) return;
  const reported = { exitCode: Number(end[2]), shellExited: end[1] === 'exit', lostStart: !start };
  endRun(run, unlessSuspended(run.directory, reported));
}

/** A terminal can exit before its recorder has read all of its output. */
async function awaitRecorder(terminal: TerminalHandle, run: Run, exists: boolean): Promise<void> {
  // A headless terminal is recorded in this process, so there is no recorder to wait for.
  if (!run.exact || terminal.paneId === null) return;
  const lastOutputBy = Date.now() + LAST_OUTPUT_MS;
  const expectsNoMark = () =>
    exists &&
    hasStarted(run) &&
    shellState(terminal, terminal.pid)?.phase !== 'exited' &&
    Date.now() > lastOutputBy;
  const isDone = () => endOf(run) ?? (!existsSync(run.directory) || recorderHasGone(run) || expectsNoMark());
  await pollFor(isDone, { timeoutMs: RECORDER_LAG_MS, maxPauseMs: 15 });
}

/** A run started by an earlier release has no origin record, so only its start time is known. */
function assumedOrigin({ pid, exited }: TerminalHandle, { time }: Run): Origin {
  const isNewer = !exited && Date.now() - ageOf(pid) > time;
  return { time, terminalPid: isNewer ? 0 : pid, shell: null };
}

/**
 * For a recording that the user's `pipe-pane` interrupted. The shell keeps the exit status until its next
 * command.
 */
function endAtPrompt(terminal: TerminalHandle, run: Run): RunEnd | null {
  const { pid, state } = foregroundShell(terminal) ?? {};
  const origin = originOf(run.directory);
  // A nested shell's prompt does not mean that the command that started it has ended.
  if (state?.phase !== 'prompt' || (origin?.shell && origin.shell.pid !== pid)) return null;
  const promptsSince = origin ? state.prompts - origin.prompts : 1;
  if (promptsSince === 0) return null;
  return promptsSince === 1
    ? unlessSuspended(run.directory, { exitCode: state.status, shellExited: false })
    : failed('status_lost');
}

const throttles = new WeakMap<Run, () => boolean>();

function mayInspectProcesses(run: Run): boolean {
  const isDue = throttles.get(run) ?? processThrottle();
  throttles.set(run, isDue);
  return isDue();
}

/** How the run ended, or null if it is not known to have. Queries the backend, so it is slower than `endOf`. */
export async function detectEnd(terminal: TerminalHandle, run: Run): Promise<RunEnd | null> {
  const end = await inspectRun(terminal, run).catch(unknownIfUnavailable);
  return end === UNKNOWN ? null : end;
}

async function inspectRun(terminal: TerminalHandle, run: Run): Promise<RunEnd | null> {
  const exists = await stillExists(terminal);
  const origin = (run.origin ??= originOf(run.directory) ?? assumedOrigin(terminal, run));
  const isSameTerminal = exists && terminal.pid === origin.terminalPid;
  if (isSameTerminal && !run.exact && !endOf(run)) await copyFromScreen(terminal, run);
  const recorded = endOf(run);
  if (recorded && isFinal(recorded)) return recorded;
  if (isSameTerminal && !terminal.exited && !mayInspectProcesses(run)) return null;

  const loss = await detectLoss(terminal, origin, exists, async () => {
    await awaitRecorder(terminal, run, exists);
    return endOf(run);
  });
  if (!loss) return recorded && !recorded.shellExited ? endAtPrompt(terminal, run) : null;
  if (loss.failure) abandonRun(run, loss);
  return loss;
}
