import { spawn } from 'node:child_process';
import { createServer, type Server } from 'node:net';
import { limits } from '../limits.js';
import type { Environment } from './environment.js';

/** A program that is started for each connection to a socket, with the connection as its stdin and stdout. */
export interface Service {
  /** The socket's file name. */
  socket: string;
  argv: readonly string[];
  cwd: string;
  /** Added to the serving process's environment. */
  env?: Environment;
}

/** The programs are terminated when `signal` aborts. */
export function createService(
  { argv: [program = '', ...args], cwd, env }: Service,
  signal: AbortSignal,
): Server {
  // Counts programs instead of connections, because a program can outlast its connection.
  let running = 0;
  return createServer({ allowHalfOpen: true }, (client) => {
    client.on('error', () => undefined);
    if (running >= limits.sandboxServices) return void client.destroy();
    running += 1;
    const child = spawn(program, args, {
      cwd,
      env: { ...process.env, ...env },
      signal,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    child.on('error', () => client.destroy());
    child.on('close', () => {
      running -= 1;
      client.end(() => client.destroy());
    });
    client.on('close', () => {
      child.stdin.end();
      child.stdout.resume();
    });
    client.pipe(child.stdin.on('error', () => undefined));
    child.stdout.pipe(client);
  });
}
