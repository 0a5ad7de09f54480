// Installs and builds whatever `npm start` and `npm test` need. It skips steps that are up to date.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { installDependencies, projectRoot, runOrExit } from './npm.js';

const isInstalled = (program) => spawnSync('/bin/sh', ['-c', 'command -v "$0"', program]).status === 0;
const changedAt = (path) => statSync(join(projectRoot, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

async function confirm(question) {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return false;
  const lines = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await lines.question(`${question} [y/N] `);
  lines.close();
  return /^y(es)?$/i.test(answer.trim());
}

async function ensureTmux() {
  if (isInstalled('tmux')) return;
  const commands = JSON.parse(readFileSync(join(projectRoot, 'src/core/tmux/install-commands.json'), 'utf8'));
  const command = commands[Object.keys(commands).find(isInstalled) ?? 'apt-get'];
  const [program, ...args] = command.split(' ').filter((word) => word !== 'sudo' || process.getuid() !== 0);
  console.error(`leasemux needs tmux 3.2a or later. Install it with:\n\n  ${[program, ...args].join(' ')}\n`);
  if (!(await confirm('Run that now?'))) process.exit(1);
  runOrExit(program, args);
}

await ensureTmux();
if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
  console.error(
    'Installing dependencies. Before Node 22 this may compile SQLite, which takes about two minutes.',
  );
  installDependencies();
}
const filesIn = (folder) =>
  readdirSync(join(projectRoot, folder), { recursive: true }).map((path) => join(folder, path));
const lastChange = Math.max(...[...filesIn('src'), ...filesIn('scripts'), 'package.json'].map(changedAt));
const builtAt = Math.min(...['dist/cli.js', 'dist/tui.js'].map(changedAt));
if (builtAt < lastChange) runOrExit(process.execPath, ['scripts/build.js']);
