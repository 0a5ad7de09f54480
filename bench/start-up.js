// The cost of `lmx ls` and `lmx send` as ratios to `node -e 0`, from interleaved runs on a private server.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const WORKSPACES = 10;
const ROUNDS = 60;

const home = mkdtempSync(join(tmpdir(), 'lmx-bench-'));
const env = {
  PATH: process.env.PATH,
  HOME: home,
  SHELL: '/bin/bash',
  LANG: 'C.UTF-8',
  LEASEMUX_SOCKET: join(home, 'socket'),
};
const lmx = resolve(import.meta.dirname, '../bin/lmx.js');
const node = (...args) => execFileSync(process.execPath, args, { env });

const rows = [
  { name: 'node -e 0', args: ['-e', '0'], times: [] },
  { name: `lmx ls, ${WORKSPACES} workspaces`, args: [lmx, 'ls'], times: [] },
  { name: 'lmx send to a shell', args: [lmx, 'send', 'project0', 'true'], times: [] },
];
const median = ({ times }) => times.toSorted((a, b) => a - b)[times.length >> 1];

try {
  for (let index = 0; index < WORKSPACES; index++) {
    mkdirSync(join(home, `project${index}`));
    node(lmx, 'open', join(home, `project${index}`));
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const { args, times } of rows) {
      const start = performance.now();
      node(...args);
      times.push(performance.now() - start);
    }
  }
  for (const row of rows) {
    console.log(
      `${row.name.padEnd(26)}${median(row).toFixed(1).padStart(6)} ms  ${(median(row) / median(rows[0])).toFixed(2)}×`,
    );
  }
} finally {
  // Not kill-server, which returns while the shells are still writing their history.
  for (let index = 0; index < WORKSPACES; index++) node(lmx, 'kill', `project${index}`, '--yes');
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
