// An origin records the processes that a command was sent to. Comparing it with their later state shows what
// happened to the command.
import { hashHex } from '../../system/digest.js';
import {
  ageOf,
  childrenOf,
  isStopped,
  pidInOwnNamespace,
  processes,
  variableOf,
} from '../../system/processes.js';
import { readRecord } from './records.js';
import type { Size } from './screen.js';

export interface WatchedShell {
  name: string;
  pid: number;
  startTime: string;
  /** The pid in the shell's own namespace, which names its state files. Differs from `pid` in a sandbox. */
  ownPid: number;
  /** Changes when the process calls exec. */
  image: string | null;
}

export interface Origin {
  time: number;
  terminalPid: number;
  shell: WatchedShell | null;
}

export interface RunOrigin extends Origin {
  size: Size | null;
  /** How many prompts the shell had shown. */
  prompts: number;
  /**
   * Which stopped jobs mean that the command was suspended. A job that it put in the background does not
   * count.
   */
  jobs: 'new' | 'any' | 'none';
}

/** Null for a run started by an earlier release. */
export const originOf = (directory: string) => readRecord<RunOrigin>(directory, 'origin');

/**
 * A hash that changes on exec, which exposes the variable that the hooks export. Null for a process that is
 * exiting.
 */
function imageOf(pid: number): string | null {
  const hooks = variableOf(pid, '_LMX_HOOKS');
  const argv = processes.argv(pid);
  return argv.length === 0 ? null : hashHex(JSON.stringify([argv, hooks]), 16);
}

export function watchShell(name: string, pid: number): WatchedShell {
  const startTime = processes.inspect(pid)?.startTime ?? '';
  return { name, pid, startTime, ownPid: pidInOwnNamespace(pid), image: imageOf(pid) };
}

export function stateOfShell({ pid, startTime, image }: WatchedShell): 'running' | 'replaced' | 'ended' {
  const info = processes.inspect(pid);
  if (!info || info.zombie || info.startTime !== startTime) return 'ended';
  return [image, null].includes(imageOf(pid)) ? 'running' : 'replaced';
}

export function jobsToWatch(command: string): RunOrigin['jobs'] {
  if (/(?<![&<>|])&(?![&>|])/.test(command)) return 'none';
  return /^\s*fg\b/.test(command) ? 'any' : 'new';
}

/** The resolution of process start times. */
const TICK_MS = 10;

/**
 * Needed because a shell continues with the rest of the line when a job is suspended, and fish reports
 * success.
 */
export function hasSuspendedJob(shellPid: number, startedAfter: number): boolean {
  return childrenOf(shellPid).some(
    (pid) => isStopped(pid) && Date.now() - ageOf(pid) >= startedAfter - 2 * TICK_MS,
  );
}
