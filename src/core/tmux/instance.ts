import { existsSync } from 'node:fs';
import { executeBlocking } from '../system/execute.js';
import type { Tmux } from './gateway.js';
import { option } from './options.js';

const TIMEOUT_MS = 10_000;

/** Whether the server at `socket` is this instance. Throws if it does not reply. Never starts a server. */
export function isInstanceRunning(tmux: Tmux, socket: string, instance: string): boolean {
  if (!existsSync(socket)) return false;
  const args = ['-S', socket, 'display', '-p', `#{${option.instance}}`];
  const reply = executeBlocking(tmux.program, args, { env: tmux.env, timeoutMs: TIMEOUT_MS });
  if (reply.timedOut) throw new Error(`the tmux server at ${socket} is not responding`);
  return reply.status === 0 && reply.stdout.trim() === instance;
}
