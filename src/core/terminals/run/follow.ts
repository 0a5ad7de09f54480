import { join } from 'node:path';
import { pollFor } from '../../system/waiting.js';
import { finalStatus, stillExists, type TerminalHandle } from '../handle.js';
import { exitStatusOf, foregroundShell, shellState } from '../shell/state.js';
import { type RunEnd, writeAtomically } from './recording.js';
import { endOf, endRun, hasStarted, type Run } from './runs.js';
import { replaceSpool } from './spool.js';

const RECORDER_LAG_MS = 5000;

/** With the user's pipe in place, the marks are printed, and the output is what lies between them on screen. */
async function copyFromScreen(terminal: TerminalHandle, run: Run): Promise<void> {
  const screen = await terminal.capture({ scrollback: Infinity });
  const start = new RegExp(`\\[lmx ${run.nonce} start\\] *\\n`).exec(screen);
  const end = new RegExp(`\\[lmx ${run.nonce} (end|exit)=(\\d+)\\]`).exec(screen);
  // Without either, it has not begun, or its start has left the history.
  if (!start && !end && screen.includes(`_lmx ${run.nonce}`)) return;
  const output = screen.slice(start ? start.index + start[0].length : 0, end?.index);

  replaceSpool(run.directory, Buffer.from((end ? output : output.trimEnd()).replace(/ +$/gm, '')));
  writeAtomically(join(run.directory, 'started'), true);
  if (end) endRun(run, { exitCode: Number(end[2]), shellExited: end[1] === 'exit', lostStart: !start });
}

/** A pane can end before its recorder has read the last of it. One that has closed always gives it an end. */
async function awaitRecorder(terminal: TerminalHandle, run: Run, exists: boolean): Promise<void> {
  const expectsNoMark = () =>
    exists && hasStarted(run) && shellState(terminal, terminal.pid)?.phase !== 'exited';
  await pollFor(() => endOf(run) ?? expectsNoMark(), { timeoutMs: RECORDER_LAG_MS, maxPauseMs: 15 });
}

/** How the run ended, or null while it goes on. Asks the backend, so it costs more than `endOf`. */
export async function lookForEnd(terminal: TerminalHandle, run: Run): Promise<RunEnd | null> {
  const exists = await stillExists(terminal);
  if (exists && !run.exact && !endOf(run)) await copyFromScreen(terminal, run);
  if (run.exact && (!exists || terminal.exited)) await awaitRecorder(terminal, run, exists);
  const end = endOf(run);
  if (end && end.exitCode !== null && !end.shellExited) return end;
  if (!exists) return { exitCode: end?.exitCode ?? exitStatusOf(terminal), shellExited: true };
  if (terminal.exited) {
    const exitCode = await finalStatus(terminal);
    return exitCode === undefined ? null : { exitCode, shellExited: true };
  }

  const shell = end && foregroundShell(terminal);
  // It was a nested shell that exited, and the one around it has the terminal again.
  if (end?.shellExited)
    return shell && shell.state?.phase !== 'exited' ? { ...end, shellExited: false } : null;
  // The recording was cut off, by a pipe that the user started. The shell still knows the status.
  return shell?.state?.phase === 'prompt' ? { exitCode: shell.state.status, shellExited: false } : null;
}
