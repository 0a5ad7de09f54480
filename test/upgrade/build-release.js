// Builds the released commit once. The checkout needs its history.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

const RELEASED = '4fee7ed';
const project = resolve(import.meta.dirname, '../..');
// Not in node_modules, where esbuild would ignore its tsconfig.json.
export const release = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), `leasemux-${RELEASED}`);

const run = (program, ...args) => execFileSync(program, args, { cwd: release, stdio: 'inherit' });

export function setup() {
  if (!existsSync(join(release, 'dist/cli.js'))) {
    mkdirSync(release, { recursive: true });
    execFileSync('git', ['archive', '-o', join(release, 'source.tar'), RELEASED], { cwd: project });
    run('tar', '-xf', 'source.tar');
    run('npm', 'ci', '--ignore-scripts', '--no-audit');
  }
  // This saves compiling it again.
  const sqlite = 'node_modules/better-sqlite3';
  rmSync(join(release, sqlite), { recursive: true, force: true });
  symlinkSync(join(project, sqlite), join(release, sqlite));
  if (!existsSync(join(release, 'dist/cli.js'))) run(process.execPath, 'scripts/build.js');
}
