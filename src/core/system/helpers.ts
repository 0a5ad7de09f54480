import { spawn } from 'node:child_process';
import { dirname, join } from 'node:path';

/** Small bundled programs that run as separate processes. Their sources are in src/helpers. */
export type Helper =
  | 'recorder'
  | 'sweeper'
  | 'secrets'
  | 'secret-keeper'
  | 'startup-commands'
  | 'sidecar'
  | 'relay'
  | 'start-agent';

export const helperPath = (helper: Helper) => join(dirname(import.meta.filename), `${helper}.cjs`);

export function helperArgv(helper: Helper, ...args: string[]): string[] {
  // These variables would slow down a helper's startup, or load the user's code into it.
  const cleanEnv = ['/usr/bin/env', '-u', 'NODE_OPTIONS', '-u', 'NODE_EXTRA_CA_CERTS'];
  return [...cleanEnv, process.execPath, helperPath(helper), ...args];
}

/** The argv with which another program can run this installation of lmx. */
export function ownArgv(): string[] {
  return [process.execPath, join(dirname(import.meta.filename), '../bin/lmx.js')];
}

/** Runs `argv` when this process exits, even on SIGKILL. Returns a function that cancels it. */
export function runOnExit(argv: readonly string[]): () => void {
  const child = spawn('/bin/sh', ['-c', 'read -r _ || exec "$@"', 'sh', ...argv], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.on('error', () => undefined).unref();
  child.stdin.on('error', () => undefined);
  return () => void child.stdin.end('\n');
}
