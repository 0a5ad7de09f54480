import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { formatDuration } from '../../format/duration.js';
import { isAgent } from '../../leases/lease-state.js';
import { formatBytes, limits } from '../../limits.js';
import { retryAfterApproval } from '../../profiles/approval-retry.js';
import { maskSecrets, redactionStrings } from '../../redact.js';
import { noExitCode } from '../../run-failures.js';
import { pollFor } from '../../system/waiting.js';
import { stillExists } from '../../terminals/handle.js';
import { boundsFor, summarise } from '../../terminals/run/paging.js';
import { run as runCommand, type RunResult } from '../../terminals/run/run.js';
import { maskInSpool } from '../../terminals/run/spool.js';
import { parseSignal, signalForeground } from '../../terminals/signal.js';
import { describeTerminal } from '../../terminals/status/status.js';
import { untilExit } from '../../terminals/wait-exit.js';
import { type Condition, inStatus, matching, type ConditionResult, quietFor } from '../../terminals/wait.js';
import type { Status, Terminal } from '../../types.js';
import { type TargetRef, terminalToChange, terminalToView } from '../../workspaces/resolve.js';

const DEFAULT_TIMEOUT_MS = 10 * 60_000;
const JOURNALED_CHARACTERS = 2000;
const WAIT_FOR_USER =
  "The prompt is in the user's Inbox. If it asks for a password, or anything else that only the user knows, " +
  'wait for the user to type it there, and do not ask for it in the chat. ' +
  'Get the exit code with lmx wait --exit, or sys_terminal_wait with exit.';

export async function run(
  call: Call,
  input: TargetRef & {
    command: string;
    timeout?: number;
    fence?: number;
    wait?: number;
    maxJsonBytes?: number;
  },
): Promise<RunResult & { /** What an agent should do about `waiting_for_input`. */ hint?: string }> {
  const { command, timeout: timeoutMs = DEFAULT_TIMEOUT_MS, fence, maxJsonBytes } = input;
  if (Buffer.byteLength(command) > limits.commandBytes) {
    throw new LeasemuxError(
      'too_large',
      `The command is over the limit of ${formatBytes(limits.commandBytes)}.`,
      'Put it in a script and run the script.',
    );
  }
  // Mask before truncating, because a truncated secret may no longer be recognised.
  call.note({
    command: maskSecrets(command.slice(0, 4 * JOURNALED_CHARACTERS)).slice(0, JOURNALED_CHARACTERS),
  });
  const result = await retryAfterApproval(call, input.wait, async () => {
    const { terminal, policy } = await terminalToChange(call, input);
    const ran = await runCommand(call, terminal, { command, timeoutMs, fence, policy, maxJsonBytes });
    // The user cannot type into a headless terminal.
    const userCanAnswer = ran.reason === 'waiting_for_input' && !ran.failure && terminal.paneId !== null;
    return userCanAnswer && isAgent(call.actor) ? { ...ran, hint: WAIT_FOR_USER } : ran;
  });
  if (result.failure) call.note({ detail: result.failure });
  else if (result.exitCode !== null) call.note({ detail: `exit ${result.exitCode}` });
  return result;
}

export interface WaitInput extends TargetRef {
  match?: string;
  status?: Status[];
  quiet?: number;
  exit?: boolean;
  timeout?: number;
  maxJsonBytes?: number;
}

export interface WaitResult
  extends
    Omit<ConditionResult, 'run' | 'failure'>,
    Partial<Pick<RunResult, 'output' | 'truncated' | 'cursor'>> {
  terminal: Terminal;
}

function conditionOf(input: WaitInput): Condition {
  const [condition, ...others] = [
    ...(input.match === undefined ? [] : [matching(input.match)]),
    ...(input.status === undefined ? [] : [inStatus(input.status)]),
    ...(input.quiet === undefined ? [] : [quietFor(input.quiet)]),
    ...(input.exit ? [untilExit()] : []),
  ];
  if (condition && others.length === 0) return condition;
  throw new LeasemuxError(
    'bad_input',
    'wait needs exactly one condition.',
    'Use one of --match, --status, --quiet or --exit.',
  );
}

export async function wait(call: Call, input: WaitInput): Promise<WaitResult> {
  const { timeout: timeoutMs = DEFAULT_TIMEOUT_MS } = input;
  const condition = conditionOf(input);
  const { terminal, policy } = await terminalToView(call, input, input.match === undefined ? 'look' : 'read');
  const met = await pollFor(() => condition(call, terminal), {
    timeoutMs,
    maxPauseMs: 100,
    signal: call.signal,
  });
  if (!met) {
    throw new LeasemuxError(
      'timeout',
      `Timed out after ${formatDuration(timeoutMs)} waiting for ${terminal.address}.`,
      'Read the terminal, or wait again.',
    );
  }
  const { run: ended, failure, ...fields } = met;
  const page = ended && summarise(ended, boundsFor(call, policy.bounds, input.maxJsonBytes));
  const paged = page && { output: page.text, truncated: page.truncated, cursor: page.cursor };
  if (ended) maskInSpool(ended.directory, redactionStrings(call.secrets));
  if (failure) throw noExitCode(failure, { exitCode: met.exitCode, ...paged });
  const exists = await stillExists(terminal);
  const described = await describeTerminal(call, terminal);
  return {
    ...fields,
    terminal: exists ? described : { ...described, status: 'exited', exitCode: met.exitCode, lease: null },
    ...paged,
  };
}

export async function signal(
  call: Call,
  input: TargetRef & { signal: string; fence?: number },
): Promise<{ outcome: 'signalled'; signal: string }> {
  const name = parseSignal(input.signal);
  call.note({ detail: name });
  const { terminal } = await terminalToChange(call, input);
  await signalForeground(call, terminal, name, input.fence);
  return { outcome: 'signalled', signal: name };
}
