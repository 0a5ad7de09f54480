import { fork } from 'node:child_process';
import { once } from 'node:events';
import { messageOf } from '../errors.js';

/**
 * Runs `start` in a copy of this program that has its own session, out of reach of the terminal's Ctrl-C and Ctrl-Z.
 * In the original, resolves once `start` has finished there, and rejects if it failed.
 */
export async function runAsDaemon(title: string, start: () => Promise<void>): Promise<void> {
  if (process.send) {
    // Also keeps `pkill node` from ending it.
    process.title = title;
    const failure = await start().then(() => '', messageOf);
    process.send(failure, () => failure && process.exit(1));
    return;
  }
  const [, script = '', ...args] = process.argv;
  const daemon = fork(script, args, {
    cwd: '/',
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const [failure] = (await Promise.race([
    once(daemon, 'message'),
    once(daemon, 'disconnect').then(() => ['it exited']),
  ])) as [string];
  if (failure) throw new Error(failure);
  daemon.disconnect();
  daemon.unref();
}
