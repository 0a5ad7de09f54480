import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Environment } from './environment.js';
import { sendSignal } from './terminate.js';

export interface LineProcess {
  write(text: string): void;
  /** Closes its pipes. With `force`, also terminates its process group. */
  close(force: boolean): void;
}

export interface Listener {
  onLine(line: string): void;
  /** Called for every chunk of output, with the size of the incomplete line so far. */
  onData(unfinishedBytes: number): void;
  onEnd(status: number | null, stderr: string): void;
}

const STDERR_CHARACTERS = 2000;
const DRAIN_MS = 50;

/**
 * Starts a program with a line-based protocol on stdin and stdout. It has no terminal, so it cannot prompt.
 */
export function spawnLineProcess(
  [program = '', ...args]: readonly string[],
  env: Environment,
  listener: Listener,
): LineProcess {
  const child = spawn(program, args, { env, detached: true });
  let stderr = '';
  let hasEnded = false;
  const end = (status: number | null) => {
    if (hasEnded) return;
    hasEnded = true;
    for (const stream of child.stdio) stream?.destroy();
    listener.onEnd(status, stderr.trim());
  };
  createInterface({ input: child.stdout }).on('line', listener.onLine);
  let unfinished = 0;
  child.stdout.on('data', (chunk: Buffer) => {
    const lineEnd = chunk.lastIndexOf('\n');
    unfinished = lineEnd === -1 ? unfinished + chunk.length : chunk.length - lineEnd - 1;
    listener.onData(unfinished);
  });
  child.stderr.on(
    'data',
    (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-STDERR_CHARACTERS)),
  );
  child.stdin.on('error', () => undefined);
  child.on('error', (error) => {
    stderr = error.message;
    end(null);
  });
  child.on('close', end);
  // A shared ssh connection outlives the client that opened it, and can keep that client's pipes open.
  child.on('exit', (status) => setTimeout(end, DRAIN_MS, status).unref());
  return {
    write: (text) => void child.stdin.write(text),
    close(force) {
      if (force && !hasEnded && child.pid) sendSignal(-child.pid, 'SIGTERM');
      child.unref();
      end(null);
    },
  };
}
