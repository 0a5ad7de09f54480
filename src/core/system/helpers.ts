import { spawn } from 'node:child_process';
import { dirname, join } from 'node:path';

/** The small programs of the build that run apart from any lmx. Their sources are in src/helpers. */
export type Helper = 'recorder' | 'sweeper' | 'secrets' | 'startup-commands';

export function helperArgv(helper: Helper, ...args: string[]): string[] {
  // These would slow a helper's start, or load the user's code into it.
  const cleanly = ['/usr/bin/env', '-u', 'NODE_OPTIONS', '-u', 'NODE_EXTRA_CA_CERTS'];
  return [...cleanly, process.execPath, join(dirname(import.meta.filename), `${helper}.cjs`), ...args];
}

/** How another program starts this very lmx. */
export function ownArgv(): string[] {
  return [process.execPath, join(dirname(import.meta.filename), '../bin/lmx.js')];
}

/** Runs `argv` when this process ends, even by SIGKILL. Returns the way to call that off. */
export function runOnExit(argv: readonly string[]): () => void {
  const watcher = spawn('/bin/sh', ['-c', 'read -r _ || exec "$@"', 'sh', ...argv], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  watcher.on('error', () => undefined).unref();
  watcher.stdin.on('error', () => undefined);
  return () => void watcher.stdin.end('\n');
}
