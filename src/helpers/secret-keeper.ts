// Serves stdin on a private socket until the terminal exits. Usage: secret-keeper FOLDER PID
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { readIfPossible } from '../core/system/files.js';
import { keeperAddressPath } from '../core/system/terminal-secrets.js';
import { sendSignal } from '../core/system/terminate.js';

const CHECK_INTERVAL_MS = 1000;

const [folder = '', pidText] = process.argv.slice(2);
const pid = Number(pidText);
const addressPath = keeperAddressPath({ folder, pid });

function serve(secrets: string): void {
  const directory = mkdtempSync(join(tmpdir(), 'leasemux-'));
  const socket = join(directory, 'socket');
  process.on('exit', () => rmSync(directory, { recursive: true, force: true }));
  process.on('SIGTERM', () => process.exit());
  const isNeeded = () => sendSignal(pid, 0) && readIfPossible(addressPath) === socket;
  createServer((client) => client.on('error', () => undefined).end(secrets)).listen(socket, () => {
    writeFileSync(addressPath, socket, { mode: 0o600 });
    process.stdout.on('error', () => undefined).write('\n');
    setInterval(() => isNeeded() || process.exit(), CHECK_INTERVAL_MS);
  });
}

void text(process.stdin).then(serve);
