import {
  cpSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { project, test, testWith } from '../support/world.js';

const folder = '.cache/leasemux/code-cache';
const cacheOf = (world, prefix) => {
  const names = readdirSync(world.dir(folder)).filter((name) => name.startsWith(prefix));
  expect(names).toEqual([expect.stringContaining(process.version)]);
  return world.path(`${folder}/${names[0]}`);
};
const writtenAt = (path) => statSync(path).ctimeMs;

test('the first use writes a cache, and the next one accepts it', async ({ world }) => {
  await world.lmx('ls');
  const cache = cacheOf(world, 'cli-ls-');
  const first = writtenAt(cache);
  await world.lmx('ls');
  expect(writtenAt(cache)).toBe(first);
  expect(readdirSync(join(project, 'dist')).filter((name) => name.includes('cache'))).toEqual([]);
});

test("the TUI's caches are accepted, although it changes V8's flags", async ({ world }) => {
  const useTui = async () => {
    const tui = await world.openTui();
    tui.press('q');
    await tui.exited();
    return ['tui-', 'cli-lmx-'].map((prefix) => writtenAt(cacheOf(world, prefix)));
  };
  expect(await useTui()).toEqual(await useTui());
});

test('a cache that was changed in any way is replaced, and old ones are removed', async ({ world }) => {
  await world.lmx('ls');
  const cache = cacheOf(world, 'cli-ls-');
  const old = world.write(`${folder}/of-an-old-release`);
  utimesSync(old, 0, 0);
  for (const spoil of [
    () => truncateSync(cache),
    () => truncateSync(cache, 10_000),
    () => writeFileSync(cache, readFileSync(cache).fill(7, 1000)),
  ]) {
    spoil();
    const spoiled = statSync(cache).ino;
    expect(await world.lmx('ls')).toMatchObject({ workspaces: [] });
    expect(statSync(cache).ino).not.toBe(spoiled);
  }
  expect(readdirSync(world.path(folder))).toHaveLength(1);
});

test('a cache folder that cannot be made is no error', async ({ world }) => {
  const env = { XDG_CACHE_HOME: world.write('a-file') };
  expect(await world.cli(['ls'], { env })).toMatchObject({ status: 0, stderr: '' });
});

test('the cache of another build is ignored, even if the bundles are of one length', async ({ world }) => {
  const copy = world.dir('installed');
  for (const path of ['bin', 'dist', 'package.json'])
    cpSync(join(project, path), join(copy, path), { recursive: true });
  symlinkSync(join(project, 'node_modules'), join(copy, 'node_modules'));
  const list = async () => (await world.start([process.execPath, join(copy, 'bin/lmx.js'), 'ls'])).stdout;
  expect(await list()).toContain('No workspaces');

  const bundle = join(copy, 'dist/cli-ls.js');
  const source = readFileSync(bundle, 'latin1');
  writeFileSync(bundle, source.replace(/^\/\/ \w/, '// -').replaceAll('No workspaces', 'No WORKSPACES'));
  expect(await list()).toContain('No WORKSPACES');
});

testWith('bwrap')('a sandbox that may write to the cache folder cannot write to ours', async ({ world }) => {
  world.dir('.cache');
  world.write(
    '.config/leasemux/leasemux.yaml',
    'profiles: {p: {sandbox: workspace-write, mounts: {~/.cache: write}}}',
  );
  await world.open();
  await world.lmx('launch', 'api:box', '--profile', 'p');
  const touch = async (target, path) => (await world.lmx('run', target, `touch ~/${path}`)).exitCode;
  expect(await touch('api:box', '.cache/other')).toBe(0);
  expect(await touch('api:box', '.cache/leasemux/planted')).toBe(1);
  expect(await touch('api:shell', '.cache/leasemux/planted')).toBe(0);
});
