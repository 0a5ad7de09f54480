// Questions about processes. A caller that can continue without an answer asks `processSource`, and handles
// UNKNOWN. The rest of this file throws instead, so that a missing answer is never taken for "no".
import { existsSync } from 'node:fs';
import { isFailure, LeasemuxError } from '../errors.js';
import { linuxProcesses } from './linux-processes.js';
import { macosProcesses } from './macos-processes.js';
import { type ProcessInfo, UNKNOWN, type Unknown } from './process-source.js';

export { type ProcessInfo, UNKNOWN, type Unknown };

export const hasProc = existsSync('/proc/self/stat');
export const processSource = hasProc ? linuxProcesses : macosProcesses;

export function requireKnown<T>(answer: T | Unknown): T {
  if (answer !== UNKNOWN) return answer;
  throw new LeasemuxError(
    'processes_unavailable',
    `Cannot tell which processes are running: ${hasProc ? '/proc could not be read' : 'ps failed, timed out or could not start'}.`,
    'Try again. If lmx runs in a sandbox that hides processes, run it outside the sandbox.',
  );
}

/** The inverse of `requireKnown`, for a caller that combines several questions. */
export function orUnknown<T>(ask: () => T): T | Unknown {
  try {
    return ask();
  } catch (error) {
    return unknownIfUnavailable(error);
  }
}

export function unknownIfUnavailable(error: unknown): Unknown {
  if (isFailure(error, 'processes_unavailable')) return UNKNOWN;
  throw error;
}

export const processes = {
  /** Null if there is no such process. */
  inspect: (pid: number) => requireKnown(processSource.inspect(pid)),
  all: () => requireKnown(processSource.all()),
  /** Empty once the process is exiting. */
  argv: (pid: number) => requireKnown(processSource.argv(pid)),
};

/** Whether the process is known to have exited. */
export function hasExited(pid: number): boolean {
  const info = processSource.inspect(pid);
  return info !== UNKNOWN && (info === null || info.zombie);
}

/** The current state of the process. Null if it has exited, even if its pid has been reused. */
export function inspectAgain({ pid, startTime }: Pick<ProcessInfo, 'pid' | 'startTime'>): ProcessInfo | null {
  const now = processes.inspect(pid);
  return now?.startTime === startTime && !now.zombie ? now : null;
}

export interface Foreground {
  pid: number;
  argv: string[];
}

/** The leader of the foreground process group on the terminal of `pid`. Its argv is empty once it has exited. */
export function foregroundOf(pid: number): Foreground | null {
  const group = processes.inspect(pid)?.foregroundGroup ?? -1;
  return group > 0 ? { pid: group, argv: processes.argv(group) } : null;
}

/** Milliseconds since the process started. Infinity if there is no such process. */
export function ageOf(pid: number): number {
  const info = processes.inspect(pid);
  return info ? requireKnown(processSource.age(info)) : Infinity;
}

export const childrenOf = (pid: number) => requireKnown(processSource.children(pid));
export const variableOf = processSource.variable;
export const pidInOwnNamespace = processSource.ownPid;

/** The values that can be read exactly. A caller that needs them all compares the lengths. */
export function valuesOf(pid: number, names: readonly string[]): string[] {
  if (!processSource.exposesEnvironments) return [];
  return names.map((name) => variableOf(pid, name)).filter((value) => typeof value === 'string');
}

const orNull = <T>(answer: T | Unknown) => (answer === UNKNOWN ? null : answer);

/** Null if the system cannot tell. */
export const cwdOf = (pid: number) => orNull(processSource.cwd(pid));

/** The path of the process's program, or on macOS its name. Null if the process has exited or is not ours. */
export function executableOf(pid: number): string | null {
  return processes.inspect(pid) && orNull(processSource.executable(pid));
}

/** The environment variables that the process started with. Null if the system cannot tell. */
export const environmentOf = (pid: number) => orNull(processSource.environment(pid));

/** The total bytes read by the process and its descendants. Null if the system cannot tell. */
export const bytesReadBy = (pid: number) => orNull(processSource.bytesRead(pid));

/** Returns a function that says whether a long wait may ask about processes again. It may at first. */
export function processThrottle(intervalMs = processSource.pollIntervalMs): () => boolean {
  let dueAt = 0;
  return () => {
    if (Date.now() < dueAt) return false;
    dueAt = Date.now() + intervalMs;
    return true;
  };
}
