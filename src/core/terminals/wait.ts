import { runInNewContext } from 'node:vm';
import type { Call } from '../context.js';
import { LeasemuxError, messageOf } from '../errors.js';
import { terminalExited } from '../leases/refusals.js';
import type { Failure } from '../run-failures.js';
import type { Status } from '../types.js';
import { stillExists, terminalGone, type TerminalHandle } from './handle.js';
import { lastInputOf, outputSince } from './input/mark.js';
import { trimScreen } from './read.js';
import { Output } from './run/output.js';
import { type Run, runsOf } from './run/runs.js';
import { foregroundShell } from './shell/state.js';
import { statusOf } from './status/status.js';

export interface ConditionResult {
  reason: 'matched' | 'status' | 'quiet' | 'exited';
  exitCode: number | null;
  match?: string;
  /** The run that ended. */
  run?: Run;
  failure?: Failure;
}

/** Checks once. Returns a result if the condition is met. */
export type Condition = (call: Call, terminal: TerminalHandle) => Promise<ConditionResult | undefined>;

/** How long input may take to have a visible effect. */
const REACTION_MS = 300;
const PATTERN_TIMEOUT_MS = 2000;

function compile(source: string): (text: string) => string | undefined {
  const badPattern = (error: unknown) =>
    new LeasemuxError(
      'bad_input',
      `--match: ${messageOf(error)}.`,
      'Use a simple JavaScript regular expression.',
    );
  let pattern: RegExp;
  try {
    pattern = new RegExp(source, 'm');
  } catch (error) {
    throw badPattern(error);
  }
  return (text) => {
    try {
      // Runs in a VM context, whose timeout is the only way to stop catastrophic backtracking.
      return runInNewContext(
        'pattern.exec(text)?.[0]',
        { pattern, text },
        { timeout: PATTERN_TIMEOUT_MS },
      ) as string | undefined;
    } catch (error) {
      throw badPattern(error);
    }
  };
}

export function matching(source: string): Condition {
  const search = compile(source);
  return async (_, terminal) => {
    await terminal.refresh();
    const view = await terminal.view(Infinity);
    const mark = lastInputOf(terminal);
    const { text, echoSeen } = mark ? outputSince(view, mark) : { text: view.joined, echoSeen: true };
    const echoMayBeHalfDrawn = mark && !echoSeen && Date.now() - mark.time < REACTION_MS;
    // A run's recording also has the output that no longer fits in the scrollback.
    const run = mark?.startsRun ? runsOf(terminal).find(({ nonce }) => nonce === mark.run) : undefined;
    const onScreen = echoMayBeHalfDrawn ? undefined : (search(`${trimScreen(text)}\n`) ?? search(text));
    const match = onScreen ?? (run && search(new Output(run).text()));
    if (match !== undefined)
      return { reason: 'matched', exitCode: terminal.exitCode, match: match.slice(0, 4096) };
    if (terminal.exited && !echoMayBeHalfDrawn) throw terminalExited(terminal);
    return undefined;
  };
}

export function quietFor(quietMs: number): Condition {
  let last = { screen: '', since: 0 };
  return async (_, terminal) => {
    const screen = JSON.stringify(await terminal.view());
    if (screen !== last.screen) last = { screen, since: Date.now() };
    return Date.now() - last.since >= quietMs ? { reason: 'quiet', exitCode: terminal.exitCode } : undefined;
  };
}

/** Whether the shell has not yet started on the last line sent to it. */
export function isBehindInput(terminal: TerminalHandle): boolean {
  const input = lastInputOf(terminal);
  const state = foregroundShell(terminal)?.state;
  if (!input?.submits || Date.now() - input.time > 5 * REACTION_MS) return false;
  return state
    ? state.phase === 'prompt' && state.prompts === input.prompts
    : Date.now() - input.time < REACTION_MS;
}

export function inStatus(wanted: readonly Status[]): Condition {
  return async (call, terminal) => {
    const exists = await stillExists(terminal);
    const { status, turnIsOver } = exists ? await statusOf(call, terminal) : { status: 'exited' as const };
    // A finished turn satisfies `working`, `idle` and `done`, even if the user has already viewed it.
    const reached: Status[] = turnIsOver ? ['working', 'done', 'idle'] : [status];
    if (
      wanted.some((candidate) => reached.includes(candidate)) &&
      !(status === 'idle' && isBehindInput(terminal))
    ) {
      return { reason: 'status', exitCode: terminal.exitCode };
    }
    if (status === 'exited') throw exists ? terminalExited(terminal) : terminalGone(terminal.address);
    return undefined;
  };
}
