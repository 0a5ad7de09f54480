import { spawn } from 'node:child_process';
import { closeSync, fstatSync, readSync } from 'node:fs';
import type { Environment } from './environment.js';
import { anonymousFile } from './files.js';
import { sendSignal } from './terminate.js';

export interface BackgroundOptions {
  cwd: string;
  env: Environment;
  timeoutMs: number;
  signal?: AbortSignal;
  /** The file that the exit status is written to, even if this process has died by then. */
  statusPath: string;
  /** The program starts only after this returns. The process `pid` lives as long as the program does. */
  beforeStart: (pid: number) => void;
}

const SUPERVISOR =
  'read -r _ || exit; "$@" </dev/null; status=$?; echo $status 2>/dev/null >"$0"; exit $status';

const OUTPUT_BYTES = 8192;

function readTail(descriptor: number): string {
  const buffer = Buffer.alloc(OUTPUT_BYTES);
  const position = Math.max(0, fstatSync(descriptor).size - OUTPUT_BYTES);
  return buffer.toString('utf8', 0, readSync(descriptor, buffer, { position }));
}

/**
 * Runs a program that may leave background processes. On timeout or cancellation, it is terminated and the
 * status is null.
 */
export async function runInBackground(
  argv: readonly string[],
  { cwd, env, timeoutMs, signal, statusPath, beforeStart }: BackgroundOptions,
): Promise<{ status: number | null; output: string }> {
  // Use a file: with a pipe, a program that outlives us would delay our exit or be killed by SIGPIPE.
  const output = anonymousFile();
  let stopWaiting = (): void => undefined;
  const timer = setTimeout(() => stopWaiting(), timeoutMs);
  try {
    const status = await new Promise<number | null>((resolve, reject) => {
      const child = spawn('/bin/sh', ['-c', SUPERVISOR, statusPath, ...argv], {
        cwd,
        env,
        detached: true,
        stdio: ['pipe', output, output],
      });
      child.on('exit', resolve).on('error', reject).unref();
      stopWaiting = () => {
        if (child.pid) sendSignal(-child.pid, 'SIGTERM');
        resolve(null);
      };
      signal?.addEventListener('abort', stopWaiting);
      child.stdin?.on('error', () => undefined);
      try {
        if (child.pid) beforeStart(child.pid);
        child.stdin?.write('\n');
      } finally {
        child.stdin?.end();
      }
    });
    return { status, output: readTail(output) };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', stopWaiting);
    closeSync(output);
  }
}

/** Starts a program that outlives us, and returns its pid. */
export function startDetached(
  [program = '', ...args]: readonly string[],
  env: Environment,
  input: string,
): number | undefined {
  const stdin = anonymousFile(input);
  try {
    const child = spawn(program, args, { cwd: '/', env, detached: true, stdio: [stdin, 'ignore', 'ignore'] });
    child.on('error', () => undefined).unref();
    return child.pid;
  } finally {
    closeSync(stdin);
  }
}
