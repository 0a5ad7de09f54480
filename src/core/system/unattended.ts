import { spawn } from 'node:child_process';
import { closeSync, fstatSync, readSync } from 'node:fs';
import type { Environment } from './environment.js';
import { namelessFile } from './execute.js';
import { sendSignal } from './terminate.js';

export interface UnattendedOptions {
  cwd: string;
  env: Environment;
  input?: string;
  timeoutMs: number;
  signal?: AbortSignal;
  /** What becomes of the program when the time is up, or the call is cancelled. */
  whenLate: 'stop' | 'leave';
}

const OUTPUT_BYTES = 8192;

function endOf(descriptor: number): string {
  const buffer = Buffer.alloc(OUTPUT_BYTES);
  const position = Math.max(0, fstatSync(descriptor).size - OUTPUT_BYTES);
  return buffer.toString('utf8', 0, readSync(descriptor, buffer, { position }));
}

/** Runs a program that may leave others behind. The status is null unless it exited in time. */
export async function runUnattended(
  [program = '', ...args]: readonly string[],
  { cwd, env, input, timeoutMs, signal, whenLate }: UnattendedOptions,
): Promise<{ status: number | null; output: string }> {
  // Files, not pipes: a program that outlives us must neither hold us up nor die of a closed pipe.
  const [stdin, output] = [namelessFile(input), namelessFile()];
  let stopWaiting = (): void => undefined;
  const timer = setTimeout(() => stopWaiting(), timeoutMs);
  try {
    const status = await new Promise<number | null>((resolve, reject) => {
      const child = spawn(program, args, { cwd, env, detached: true, stdio: [stdin, output, output] });
      child.on('exit', resolve).on('error', reject).unref();
      stopWaiting = () => {
        if (whenLate === 'stop' && child.pid) sendSignal(-child.pid, 'SIGTERM');
        resolve(null);
      };
      signal?.addEventListener('abort', stopWaiting);
    });
    return { status, output: endOf(output) };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', stopWaiting);
    closeSync(stdin);
    closeSync(output);
  }
}
