// The terminal that runs a worktree's setup commands, and waiting for it to end.
import { basename } from 'node:path';
import type { Call } from '../context.js';
import { shellWord } from '../format/text.js';
import { isFallbackShell } from '../launch/program.js';
import type { Environment } from '../system/environment.js';
import { pollFor } from '../system/waiting.js';
import { finalStatus, stillExists, type TerminalHandle } from '../terminals/handle.js';
import { userShell } from '../terminals/shell/names.js';
import type { WorkspaceHandle } from '../workspaces/inventory.js';
import { readRecord } from './record.js';

/** A shell variable that holds the worktree's path. */
export const ROOT_VARIABLE = 'worktree';

/** Stops at the first command that fails. Other shells, such as fish, could not parse the commands. */
export function setupProgram(commands: readonly string[], env: Environment, ...preamble: string[]): string[] {
  const shell = userShell(env);
  const steps = commands.map((line) => `printf '$ %s\\n' ${shellWord(line)}\n{ ${line}\n} || exit`);
  // The sleep is needed because tmux can lose output that is printed just before a pane exits.
  const script = ["trap 'sleep 0.1' EXIT", `${ROOT_VARIABLE}=$PWD`, ...preamble, ...steps].join('\n');
  return [['bash', 'zsh'].includes(basename(shell)) ? shell : '/bin/sh', '-c', script];
}

export function runningSetup(
  call: Call,
  path: string,
  { terminals }: WorkspaceHandle,
): TerminalHandle | undefined {
  const id = readRecord(call, path)?.setupTerminal;
  return terminals.find(
    ({ record, exited }) => record && record.id === id && !exited && !isFallbackShell(record),
  );
}

/** Returns warnings once the setup has ended or was closed, or undefined if it is still running after the timeout. */
export async function awaitSetup(
  call: Call,
  setup: TerminalHandle,
  timeoutMs: number,
): Promise<string[] | undefined> {
  const outcome = async () => {
    if (!(await stillExists(setup))) return [`${setup.address} was closed before it ended.`];
    const status = setup.exited ? await finalStatus(setup) : undefined;
    if (status === undefined) return undefined;
    return status ? [`The setup failed with status ${status}. Its output is in ${setup.address}.`] : [];
  };
  return pollFor(outcome, { timeoutMs, maxPauseMs: 500, signal: call.signal });
}
