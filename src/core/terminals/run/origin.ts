// An origin records the processes that a command was sent to. Comparing it with their later state shows what
// happened to the command.
import type { Size } from '../../config/size.js';
import { hashHex } from '../../system/digest.js';
import {
  ageOf,
  childrenOf,
  inspectAgain,
  pidInOwnNamespace,
  processes,
  processSource,
  UNKNOWN,
  variableOf,
} from '../../system/processes.js';
import { readRecord } from './records.js';

export interface WatchedShell {
  name: string;
  pid: number;
  startTime: string;
  /** The pid in the shell's own namespace, which names its state files. Differs from `pid` in a sandbox. */
  ownPid: number;
  /** Changes when the process calls exec. */
  image: string | null;
  /** Like `image`, but from the arguments alone. Earlier releases did not record it. */
  command?: string | null;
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
  /** The jobs that were already stopped. Start times can be too coarse to tell them from new ones. */
  stoppedBefore?: number[];
}

/** Null for a run started by an earlier release. */
export const originOf = (directory: string) => readRecord<RunOrigin>(directory, 'origin');

/** Hashes that change on exec, which exposes the variable that the hooks export. Null where that is unknown. */
function fingerprintsOf(pid: number): Pick<WatchedShell, 'image' | 'command'> {
  const hooks = variableOf(pid, '_LMX_HOOKS');
  const argv = processes.argv(pid);
  if (argv.length === 0) return { image: null, command: null };
  const hash = (value: unknown) => hashHex(JSON.stringify(value), 16);
  return { image: hooks === UNKNOWN ? null : hash([argv, hooks]), command: hash(argv) };
}

export function watchShell(name: string, pid: number): WatchedShell {
  const startTime = processes.inspect(pid)?.startTime ?? '';
  return { name, pid, startTime, ownPid: pidInOwnNamespace(pid), ...fingerprintsOf(pid) };
}

export function stateOfShell(shell: WatchedShell): 'running' | 'replaced' | 'ended' {
  if (!inspectAgain(shell)) return 'ended';
  const now = fingerprintsOf(shell.pid);
  const hasChanged = (key: keyof typeof now) => shell[key] && now[key] && shell[key] !== now[key];
  return hasChanged('image') || hasChanged('command') ? 'replaced' : 'running';
}

export function jobsToWatch(command: string): RunOrigin['jobs'] {
  if (/(?<![&<>|])&(?![&>|])/.test(command)) return 'none';
  return /^\s*fg\b/.test(command) ? 'any' : 'new';
}

export const stoppedJobsOf = (shellPid: number) =>
  childrenOf(shellPid).filter((pid) => processes.inspect(pid)?.stopped);

/**
 * Needed because a shell continues with the rest of the line when a job is suspended, and fish reports
 * success.
 */
export function hasSuspendedJob(
  shellPid: number,
  startedAfter: number,
  ignored: readonly number[] = [],
): boolean {
  const earliest = startedAfter - 2 * processSource.startTimeResolutionMs;
  return stoppedJobsOf(shellPid).some((pid) => !ignored.includes(pid) && Date.now() - ageOf(pid) >= earliest);
}
