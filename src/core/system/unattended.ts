import { spawn } from 'node:child_process';
import { closeSync, fstatSync, readSync } from 'node:fs';
import type { Environment } from './environment.js';
import { namelessFile } from './files.js';
import { sendSignal } from './terminate.js';

export interface UnattendedOptions {
  cwd: string;
  env: Environment;
  timeoutMs: number;
  signal?: AbortSignal;
}

const OUTPUT_BYTES = 8192;

function endOf(descriptor: number): string {
  const buffer = Buffer.alloc(OUTPUT_BYTES);
  const position = Math.max(0, fstatSync(descriptor).size - OUTPUT_BYTES);
  return buffer.toString('utf8', 0, readSync(descriptor, buffer, { position }));
}

/** Runs a program that may leave others behind. It is stopped if it is late or cancelled, and its status is then null. */
export async function runUnattended(
  [program = '', ...args]: readonly string[],
  { cwd, env, timeoutMs, signal }: UnattendedOptions,
): Promise<{ status: number | null; output: string }> {
  // A file, not a pipe: a program that outlives us must neither hold us up nor die of a closed pipe.
  const output = namelessFile();
  let stopWaiting = (): void => undefined;
  const timer = setTimeout(() => stopWaiting(), timeoutMs);
  try {
    const status = await new Promise<number | null>((resolve, reject) => {
      const child = spawn(program, args, { cwd, env, detached: true, stdio: ['ignore', output, output] });
      child.on('exit', resolve).on('error', reject).unref();
      stopWaiting = () => {
        if (child.pid) sendSignal(-child.pid, 'SIGTERM');
        resolve(null);
      };
      signal?.addEventListener('abort', stopWaiting);
    });
    return { status, output: endOf(output) };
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
  const stdin = namelessFile(input);
  try {
    const child = spawn(program, args, { cwd: '/', env, detached: true, stdio: [stdin, 'ignore', 'ignore'] });
    child.on('error', () => undefined).unref();
    return child.pid;
  } finally {
    closeSync(stdin);
  }
}
