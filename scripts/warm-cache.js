// Runs the built CLI's commonest commands, and keeps for each what V8 compiled on the way. A cache of
// everything would take longer to load than a listing takes.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { quickCommands } from './quick-commands.js';

const [dist, bundle, ...command] = process.argv.slice(2);

const rehearsals = [
  ...Object.entries(quickCommands).map(([name, { rehearsal }]) => [`cli-${name}.js`, name, ...rehearsal]),
  // As the TUI starts.
  ['cli.js', '--json'],
];

function runAndKeepCache() {
  const filename = join(dist, bundle);
  const script = new Script(readFileSync(filename, 'latin1'), { filename });
  process.argv = [process.execPath, filename, ...command];
  script.runInThisContext()(createRequire(filename), filename, (specifier) => import(specifier));
  process.on('exit', () => writeFileSync(`${filename}.cache`, script.createCachedData()));
}

// Without tmux each command fails early, which still leaves most of a cache.
function warmAllOnPrivateServer() {
  const home = mkdtempSync(join(tmpdir(), 'leasemux-build-'));
  const socket = join(home, 'socket');
  const env = { HOME: home, PATH: process.env.PATH, SHELL: 'bash', HISTFILE: '/dev/null' };
  const options = { cwd: home, env: { ...env, LEASEMUX_SOCKET: socket }, timeout: 30_000 };
  writeFileSync(
    join(home, 'layout.yaml'),
    'session_name: warm\nwindows:\n  - panes: [pane, "true"]\n  - { window_name: two }\n',
  );
  for (const words of rehearsals)
    spawnSync(process.execPath, [import.meta.filename, dist, ...words], options);
  const { stdout } = spawnSync('tmux', ['-S', socket, 'list-panes', '-aF', '#{pid} #{pane_pid}'], options);
  // Not kill-server: our hooks would outlive it, and shells would write to the folder while it is removed.
  for (const pid of new Set(String(stdout ?? '').match(/\d+/g))) spawnSync('kill', ['-KILL', pid]);
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}

if (bundle) runAndKeepCache();
else warmAllOnPrivateServer();
