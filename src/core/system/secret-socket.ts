import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runOnExit } from './helpers.js';

export interface SecretSocket {
  socket: string;
  wasTaken(): boolean;
  close(): void;
}

/** Serves `text` to the first client of a private socket, so that it never appears in a file or an argv. */
export async function openSecretSocket(text: string): Promise<SecretSocket> {
  const directory = mkdtempSync(join(tmpdir(), 'leasemux-'));
  const cancelRemoval = runOnExit(['/bin/rm', '-rf', '--', directory]);
  const socket = join(directory, 'socket');
  let wasTaken = false;
  const server = createServer((connection) => {
    server.close();
    connection
      .on('error', () => undefined)
      .on('close', () => (wasTaken = true))
      .end(text)
      .resume();
  });
  await new Promise<void>((resolve, reject) => server.once('error', reject).listen(socket, resolve));
  return {
    socket,
    wasTaken: () => wasTaken,
    close() {
      server.close();
      rmSync(directory, { recursive: true, force: true });
      cancelRemoval();
    },
  };
}
