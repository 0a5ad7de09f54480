import { once } from 'node:events';
import { connect, isIP, type ListenOptions, type Server, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';

/** Node's default of 250 ms would give up on a distant server. */
const ATTEMPT_TIMEOUT_MS = 2000;

export async function listen(server: Server, options: ListenOptions): Promise<void> {
  await once(server.listen(options), 'listening');
}

/** Connects to the first of `addresses` that answers. No name is looked up. */
export async function connectToAny(addresses: readonly string[], port: number): Promise<Socket> {
  const found = addresses.map((address) => ({ address, family: isIP(address) }));
  if (found.length === 0) throw new Error('it has no address');
  const socket = connect({
    host: 'resolved.invalid',
    port,
    lookup: (_name, _options, done) => process.nextTick(done, null, found),
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: ATTEMPT_TIMEOUT_MS,
    allowHalfOpen: true,
    noDelay: true,
  });
  await once(socket, 'connect');
  return socket.on('error', () => undefined);
}

/** Copies both ways. One side may finish sending and still receive. A side that breaks closes the other. */
export function splice(one: Duplex, other: Duplex): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const) {
    const closeOther = () => void to.end(() => to.destroy());
    from.on('error', () => undefined).on('close', closeOther);
    if (from.destroyed) closeOther();
    else from.pipe(to);
  }
}

/** Reads through the first newline, and leaves the rest unread. Stops early at `maxBytes`, or the end of the stream. */
export function readLine(socket: Socket, maxBytes: number): Promise<string> {
  return new Promise((resolve) => {
    let line = '';
    const finish = () => {
      socket.off('readable', read).off('end', finish).off('close', finish);
      resolve(line);
    };
    const read = () => {
      for (let byte; (byte = socket.read(1) as Buffer | null);) {
        line += byte.toString('latin1');
        if (line.endsWith('\n') || line.length >= maxBytes) return finish();
      }
    };
    socket.on('readable', read).on('end', finish).on('close', finish);
  });
}
