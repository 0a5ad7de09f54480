// Every question that we ask about a process. linux-processes.ts and macos-processes.ts answer them.
import type { Variables } from './environment.js';
import type { Listener } from './listening.js';

/** The system cannot tell. It never means that a process has exited, or that a list is empty. */
export const UNKNOWN = Symbol('unknown');
export type Unknown = typeof UNKNOWN;

export interface ProcessInfo {
  pid: number;
  name: string;
  parent: number;
  group: number;
  /** The pid of its session's leader. Null if the system does not expose it. */
  session: number | null;
  /** The foreground process group of its terminal. */
  foregroundGroup: number;
  /** An opaque value that distinguishes this process from a later one with the same pid. */
  startTime: string;
  zombie: boolean;
  /** Suspended, for example by Ctrl-Z. */
  stopped: boolean;
  /** A zombie's status, as wait(2) would give it. */
  waitStatus: number | null;
}

/** What a process is asleep in, as far as that suggests a wait for terminal input. */
export type Sleep = 'terminal_epoll' | 'select' | 'other';

export interface ProcessSource {
  /** The pause between the repeated questions of a long wait. Zero if questions are cheap. */
  pollIntervalMs: number;
  startTimeResolutionMs: number;
  /** Whether `session` is still reported after the process's terminal has closed. */
  tracksSessions: boolean;
  /** Whether `environment` can ever answer. */
  exposesEnvironments: boolean;

  /** Null if there is no such process. */
  inspect(pid: number): ProcessInfo | null | Unknown;
  all(): ProcessInfo[] | Unknown;
  children(pid: number): number[] | Unknown;
  /** Empty once the process is exiting. */
  argv(pid: number): string[] | Unknown;
  /** Milliseconds since the process started. */
  age(info: ProcessInfo): number | Unknown;
  /** The path of the program that it runs. On macOS, only the file's name. */
  executable(pid: number): string | Unknown;
  cwd(pid: number): string | Unknown;
  /** The paths of the files that it has open. */
  openFiles(pid: number): string[] | Unknown;
  /** The TCP ports that these processes listen on. Another user's process may be left out. */
  listeners(pids: readonly number[]): Listener[] | Unknown;
  /** The environment variables that the process started with. */
  environment(pid: number): Variables | Unknown;
  /** One of those variables. On macOS, the value ends at its first space. */
  variable(pid: number, name: string): string | undefined | Unknown;
  /** The processes that are seen to have started with this variable. The value must have no spaces. */
  withVariable(name: string, value: string): ProcessInfo[] | Unknown;
  /** The total bytes read by the process and its descendants. */
  bytesRead(pid: number): number | Unknown;
  /** How the process is asleep. `tty` is its terminal. */
  sleep(pid: number, tty: string): Sleep | Unknown;
  /** How each member of the foreground job on `tty`, the terminal of `pid`, is asleep. */
  foregroundSleeps(pid: number, tty: string): Sleep[] | Unknown;
  /** The pid as the process itself sees it, which differs inside a sandbox. */
  ownPid(pid: number): number;
  /** Empty where start times already differ between boots. */
  bootId(): string;
  /** Our pid namespace. Empty on a system that has none. */
  pidNamespace(): string;
}
