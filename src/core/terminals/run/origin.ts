// The processes that a command was given to. Comparing them with a later look shows what became of it.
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
  /** The pid that names its files, which differs in a sandbox. */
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
  /** Which stopped jobs mean that the command was suspended. One that it put in the background does not. */
  jobs: 'new' | 'any' | 'none';
}

/** Null for a run that an earlier release began. */
export const originOf = (directory: string) => readRecord<RunOrigin>(directory, 'origin');

/** Null for a process that is ending. The hooks export a variable, which exec puts in the environment. */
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

/** A process's start is known in steps of this. */
const TICK_MS = 10;

/** A shell goes on with the rest of the line when a job is suspended, and fish calls that a success. */
export function hasSuspendedJob(shellPid: number, startedAfter: number): boolean {
  return childrenOf(shellPid).some(
    (pid) => isStopped(pid) && Date.now() - ageOf(pid) >= startedAfter - 2 * TICK_MS,
  );
}
