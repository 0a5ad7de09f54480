import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../src/core/system/files.js';
import { project } from '../../test/support/world.js';

async function succeed(world, argv, options) {
  // Package managers need the real home, for their settings and caches.
  const { status, stdout, stderr } = await world.start(argv, { env: process.env, ...options });
  if (status !== 0) throw new Error(`${argv.join(' ')} failed: ${stderr}`);
  return stdout.trim().split('\n').at(-1);
}

/** `BENCH_NODE`, or else a Node from conda-forge. Null without micromamba. */
export async function anotherNode(world) {
  if (process.env.BENCH_NODE) return process.env.BENCH_NODE;
  const prefix = join(project, 'node_modules/.cache/versions/bench-node');
  const node = join(prefix, 'bin/node');
  if (existsSync(node)) return node;
  if (!findProgram('micromamba', process.env)) return null;
  await succeed(world, ['micromamba', 'create', '-qy', '-p', prefix, '-c', 'conda-forge', 'nodejs=26']);
  return node;
}

/** Packs the last build and installs it without native addons, so it needs a Node that has SQLite. */
export async function installTarball(world) {
  const [copy, prefix] = [world.dir('package'), world.dir('installed')];
  // In the checkout, `npm pack` would build again.
  await succeed(world, ['cp', '-R', 'bin', 'dist', 'package.json', copy], { cwd: project });
  await succeed(world, ['npm', 'pkg', 'delete', 'scripts'], { cwd: copy });
  const tarball = join(copy, await succeed(world, ['npm', 'pack', '--silent'], { cwd: copy }));
  await succeed(world, ['npm', 'install', '--omit=optional', '--no-audit', '--prefix', prefix, tarball]);
  return join(prefix, 'node_modules/.bin/lmx');
}
