import { spawn, spawnSync } from 'node:child_process';
import { closeSync } from 'node:fs';
import { systemCodeOf } from '../errors.js';
import type { Environment } from './environment.js';
import { anonymousFile } from './files.js';
import { sendSignal } from './terminate.js';

export interface ExecuteOptions {
  env: Environment;
  timeoutMs: number;
  cwd?: string;
  input?: string;
  /** The program is killed if its output exceeds this. */
  maxBytes?: number;
  /** Of stdout, in `execute`. With `latin1`, each character is one byte. */
  encoding?: 'utf8' | 'latin1';
  /** Called only by `execute`, whose child process can outlive us. */
  onSpawn?(pid: number): void;
}

export interface Execution {
  /** Null if the program was killed by a signal or timed out. */
  status: number | null;
  stdout: string;
  stderr: string;
  timedOut: boolean;
}

const ONE_WRITE_BYTES = 32 * 1024;
/** When our terminal closes, one hang-up comes from the shell and one from the kernel. */
const HANG_UP_RETRIES = 2;

/** A hang-up that we survive also reaches a child that has not detached yet, and ends it before its program starts. */
const isOurHangUp = (signal: NodeJS.Signals | null) =>
  signal === 'SIGHUP' && process.listenerCount(signal) > 0;

// Long input goes through a file. If we died while writing to a pipe, the reader would see a normal end of
// file, and half a command would be typed.
function fileForLongInput(input: string | undefined): number | null {
  return input !== undefined && Buffer.byteLength(input) > ONE_WRITE_BYTES ? anonymousFile(input) : null;
}

/** Runs a program to completion, without a shell. It is detached, so it gets no signals from our terminal. */
export function execute(
  program: string,
  args: readonly string[],
  options: ExecuteOptions,
  retries = HANG_UP_RETRIES,
): Promise<Execution> {
  const { env, timeoutMs, cwd = '/', input, maxBytes = Infinity } = options;
  const file = fileForLongInput(input);
  const stdin = file ?? (input === undefined ? 'ignore' : 'pipe');

  return new Promise<Execution>((resolve, reject) => {
    const child = spawn(program, args, { env, cwd, detached: true, stdio: [stdin, 'pipe', 'pipe'] });
    if (child.pid) options.onSpawn?.(child.pid);
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    const finish = (status: number | null, timedOut: boolean) => {
      clearTimeout(timer);
      const [out, err] = [Buffer.concat(stdout).toString(options.encoding), Buffer.concat(stderr).toString()];
      resolve({ status, stdout: out, stderr: err, timedOut });
    };
    const kill = (timedOut: boolean) => {
      if (child.pid) sendSignal(-child.pid, 'SIGKILL');
      // A stopped tmux server holds its client's pipes open, so they would never close.
      for (const stream of child.stdio) stream?.destroy();
      finish(null, timedOut);
    };
    const timer = setTimeout(kill, timeoutMs, true);

    let size = 0;
    const collectIn = (chunks: Buffer[]) => (chunk: Buffer) =>
      (size += chunk.length) > maxBytes ? kill(false) : chunks.push(chunk);
    child.stdout?.on('data', collectIn(stdout));
    child.stderr?.on('data', collectIn(stderr));
    // Ignore EPIPE: if the program exits without reading stdin, its exit status reports the failure.
    child.stdin?.on('error', () => undefined).end(input);
    child.on('close', (status, signal) => {
      if (size > 0 || retries === 0 || !isOurHangUp(signal)) return finish(status, false);
      clearTimeout(timer);
      resolve(execute(program, args, options, retries - 1));
    });
    child.on('error', (error) => {
      clearTimeout(timer);
      reject(error);
    });
  }).finally(() => {
    if (file !== null) closeSync(file);
  });
}

/**
 * A synchronous `execute`, for a process with nothing else to do. Avoiding Node's streams saves a third of
 * the time.
 */
export function executeBlocking(
  program: string,
  args: readonly string[],
  options: ExecuteOptions,
  retries = HANG_UP_RETRIES,
): Execution {
  const { env, timeoutMs: timeout, cwd = '/', input, maxBytes: maxBuffer = Infinity } = options;
  const file = fileForLongInput(input);
  const stdin = file === null ? { input } : { stdio: [file, 'pipe' as const, 'pipe' as const] };
  const settings = { env, cwd, timeout, maxBuffer, detached: true, killSignal: 'SIGKILL' as const, ...stdin };
  const { pid, status, signal, stdout, stderr, error } = spawnSync(program, args, settings);
  if (file !== null) closeSync(file);
  if (error && !pid) throw error;
  if (stdout.length + stderr.length === 0 && retries > 0 && isOurHangUp(signal))
    return executeBlocking(program, args, options, retries - 1);
  const timedOut = systemCodeOf(error) === 'ETIMEDOUT';
  if (timedOut) sendSignal(-pid, 'SIGKILL');
  return { status: timedOut ? null : status, stdout: stdout.toString(), stderr: stderr.toString(), timedOut };
}

/** Runs a program in our terminal until it exits. */
export function executeInTerminal(
  program: string,
  args: readonly string[],
  { env, signal }: { env: Environment; signal?: AbortSignal },
): Promise<{ status: number | null; stderr: string }> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { env, stdio: ['inherit', 'inherit', 'pipe'] });
    const stop = () => child.kill();
    let stderr = '';
    signal?.addEventListener('abort', stop);
    child.stderr.on('data', (chunk: Buffer) => (stderr += chunk.toString()));
    child.on('error', reject);
    // Wait for `exit`, not `close`: a shared ssh connection can keep stderr open much longer.
    child.on('exit', (status) => {
      signal?.removeEventListener('abort', stop);
      setImmediate(() => {
        child.stderr.destroy();
        resolve({ status, stderr });
      });
    });
  });
}
