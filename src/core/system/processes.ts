import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { readIfPossible, realPathOrNull } from './files.js';

export interface ProcessInfo {
  pid: number;
  name: string;
  parent: number;
  group: number;
  /** Null if the system does not expose it. */
  session: number | null;
  /** The foreground process group of its terminal. */
  foregroundGroup: number;
  /** An opaque value that distinguishes this process from a later one with the same pid. */
  startTime: string;
  zombie: boolean;
  /** A zombie's status, as wait(2) would give it. */
  waitStatus: number | null;
}

export interface ProcessSource {
  inspect(pid: number): ProcessInfo | null;
  all(): ProcessInfo[];
  argv(pid: number): string[];
}

export function parseStat(stat: string): ProcessInfo {
  // The name may itself contain spaces and parentheses.
  const nameEnd = stat.lastIndexOf(')');
  const fields = stat.slice(nameEnd + 2).split(' ');
  const zombie = fields[0] === 'Z' || fields[0] === 'X';
  return {
    pid: parseInt(stat, 10),
    name: stat.slice(stat.indexOf('(') + 1, nameEnd),
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: Number(fields[3]),
    foregroundGroup: Number(fields[5]),
    startTime: fields[19] ?? '',
    zombie,
    waitStatus: zombie && fields[49] ? Number(fields[49]) : null,
  };
}

export const procSource: ProcessSource = {
  inspect(pid) {
    const stat = readIfPossible(`/proc/${pid}/stat`);
    return stat ? parseStat(stat) : null;
  },
  all: () =>
    readdirSync('/proc')
      .filter((entry) => /^\d+$/.test(entry))
      .flatMap((entry) => procSource.inspect(Number(entry)) ?? []),
  argv: (pid) => (readIfPossible(`/proc/${pid}/cmdline`) ?? '').split('\0').filter(Boolean),
};

function ps(...args: string[]): string[] {
  const env = { PATH: '/bin:/usr/bin', LC_ALL: 'C', TZ: 'UTC' };
  return spawnSync('ps', args, { env, encoding: 'utf8', timeout: 5000 }).stdout.split('\n').filter(Boolean);
}

function psRows(...selection: string[]): ProcessInfo[] {
  const columns = ['pid', 'ppid', 'pgid', 'tpgid', 'state', 'lstart', 'ucomm'].flatMap((name) => [
    '-o',
    `${name}=`,
  ]);
  return ps(...selection, ...columns).map((line) => {
    const [pid, parent, group, foregroundGroup, state, ...rest] = line.trim().split(/\s+/);
    return {
      pid: Number(pid),
      name: rest.slice(5).join(' '),
      parent: Number(parent),
      group: Number(group),
      session: null,
      foregroundGroup: Number(foregroundGroup),
      startTime: String(Date.parse(`${rest.slice(0, 5).join(' ')} UTC`)),
      zombie: state?.startsWith('Z') ?? false,
      waitStatus: null,
    };
  });
}

export const psSource: ProcessSource = {
  inspect: (pid) => psRows('-p', String(pid))[0] ?? null,
  all: () => psRows('-A'),
  argv: (pid) => ps('-p', String(pid), '-o', 'args=')[0]?.trim().split(/\s+/) ?? [],
};

export const hasProc = existsSync('/proc/self/stat');
export const processes = hasProc ? procSource : psSource;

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

const TICK_MS = 10;

/** Milliseconds since the process started. */
export function ageOf(pid: number): number {
  const startTime = Number(processes.inspect(pid)?.startTime ?? 0);
  return hasProc
    ? parseFloat(readIfPossible('/proc/uptime') ?? '') * 1000 - startTime * TICK_MS
    : Date.now() - startTime;
}

/** An environment variable that the process started with, if the system exposes it. */
export function variableOf(pid: number, name: string): string | undefined {
  const entries = `\0${readIfPossible(`/proc/${pid}/environ`) ?? ''}\0`;
  const start = entries.lastIndexOf(`\0${name}=`);
  return start === -1 ? undefined : entries.slice(start + name.length + 2, entries.indexOf('\0', start + 1));
}

export function valuesOf(pid: number, names: readonly string[]): string[] {
  return names.flatMap((name) => variableOf(pid, name) ?? []);
}

export function cwdOf(pid: number): string | null {
  return realPathOrNull(`/proc/${pid}/cwd`);
}

/** The pid as the process itself sees it, which differs inside a sandbox. */
export function pidInOwnNamespace(pid: number): number {
  return Number(/^NSpid:.*\s(\d+)$/m.exec(readIfPossible(`/proc/${pid}/status`) ?? '')?.[1] ?? pid);
}

/** Whether the process is suspended, for example by Ctrl-Z. False if the system does not expose it. */
export function isStopped(pid: number): boolean {
  return /^State:\s+T/m.test(readIfPossible(`/proc/${pid}/status`) ?? '');
}

export function childrenOf(pid: number): number[] {
  return (readIfPossible(`/proc/${pid}/task/${pid}/children`) ?? '').split(' ').filter(Boolean).map(Number);
}

/** The total bytes read by the process and its descendants. NaN if the system does not expose it. */
export function bytesReadBy(pid: number): number {
  const own = Number(/^rchar: (\d+)/.exec(readIfPossible(`/proc/${pid}/io`) ?? '')?.[1]);
  return childrenOf(pid).reduce((sum, child) => sum + (bytesReadBy(child) || 0), own);
}
