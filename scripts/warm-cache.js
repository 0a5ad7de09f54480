// Runs the built CLI as far as it goes without tmux, and keeps what V8 compiled on the way. Compiling
// everything would give a cache that takes longer to load than a listing takes.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Script } from 'node:vm';

const filename = resolve(process.argv[2]);
const home = mkdtempSync(join(tmpdir(), 'leasemux-build-'));
writeFileSync(join(home, 'tmux'), "#!/bin/sh\necho 'no server running on it' >&2\nexit 1\n", { mode: 0o755 });
process.env = { HOME: home, PATH: home, LEASEMUX_SOCKET: join(home, 'socket') };

const script = new Script(readFileSync(filename, 'latin1'), { filename });
const run = script.runInThisContext();
for (const args of [['ls'], ['send', 'api:shell', 'text']]) {
  process.argv = [process.execPath, filename, ...args];
  run(createRequire(filename), filename, (specifier) => import(specifier));
}

process.on('exit', () => {
  process.exitCode = 0;
  writeFileSync(`${filename}.cache`, script.createCachedData());
  rmSync(home, { recursive: true, force: true });
});
