import { runInNewContext } from 'node:vm';
import type { Call } from '../context.js';
import { LeasemuxError, messageOf } from '../errors.js';
import { terminalExited } from '../leases/refusals.js';
import type { Status } from '../types.js';
import { stillExists, terminalGone, type TerminalHandle } from './handle.js';
import { lastInputOf, outputSince } from './input/mark.js';
import { trimScreen } from './read.js';
import type { Failure } from '../run-failures.js';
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

/** Looks once, and answers if what is awaited has come. */
export type Condition = (call: Call, terminal: TerminalHandle) => Promise<ConditionResult | undefined>;

/** How long input may take to show an effect. */
const REACTION_MS = 300;
const PATTERN_TIMEOUT_MS = 2000;

function compile(source: string): (text: string) => string | undefined {
  const badPattern = (error: unknown) =>
    new LeasemuxError(
      'bad_input',
      `--match: ${messageOf(error)}.`,
      'Give a simple JavaScript regular expression.',
    );
  let pattern: RegExp;
  try {
    pattern = new RegExp(source, 'm');
  } catch (error) {
    throw badPattern(error);
  }
  return (text) => {
    try {
      // Only a timeout stops a pattern that backtracks for ever.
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
    // A run's recording has what has scrolled out of the history.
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

/** Whether a shell has yet to act on the last line that it was sent. */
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
    // A turn that is over was working, is done even if the person has already seen it, and is idle.
    const reached: Status[] = turnIsOver ? ['working', 'done', 'idle'] : [status];
    if (wanted.some((one) => reached.includes(one)) && !(status === 'idle' && isBehindInput(terminal))) {
      return { reason: 'status', exitCode: terminal.exitCode };
    }
    if (status === 'exited') throw exists ? terminalExited(terminal) : terminalGone(terminal.address);
    return undefined;
  };
}
