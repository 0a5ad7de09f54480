import { spawn } from 'node:child_process';
import { closeSync, fstatSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { randomHex } from './digest.js';
import type { Environment } from './environment.js';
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

// Files, not pipes: a program that outlives us must neither hold us up nor die of a closed pipe.
function namelessFile(content = ''): number {
  const path = join(tmpdir(), `leasemux-${randomHex(16)}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  writeSync(descriptor, content, 0);
  return descriptor;
}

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

/** How to start src/helpers/typist.ts. */
export function typistArgv(): string[] {
  return [process.execPath, join(dirname(import.meta.filename), 'typist.cjs')];
}
