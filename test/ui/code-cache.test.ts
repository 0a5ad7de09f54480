import { cpSync, readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { expect } from 'vitest';
import { project, test } from '../support/world.js';

/** A copy of the built program, whose files a test may spoil. */
function install(world) {
  const copy = world.dir('installed');
  for (const path of ['bin', 'dist', 'package.json'])
    cpSync(join(project, path), join(copy, path), { recursive: true });
  symlinkSync(join(project, 'node_modules'), join(copy, 'node_modules'));
  return {
    bundle: join(copy, 'dist/tui.js'),
    start: () => world.inTerminal([process.execPath, join(copy, 'bin/lmx.js')]),
  };
}

test("V8 accepts the TUI's code cache", () => {
  const bundle = join(project, 'dist/tui.js');
  const source = readFileSync(bundle, 'latin1');
  const cachedData = readFileSync(`${bundle}.cache`).subarray(source.indexOf('\n') + 1);
  expect(new Script(source, { cachedData }).cachedDataRejected).toBe(false);
});

const mishaps = {
  missing: (cache) => rmSync(cache),
  empty: (cache) => truncateSync(cache),
  'cut short': (cache) => truncateSync(cache, 10_000),
};

test.for(Object.keys(mishaps))('the TUI starts when its code cache is %s', async (mishap, { world }) => {
  const { bundle, start } = install(world);
  mishaps[mishap](`${bundle}.cache`);
  await start().sees('No workspaces yet');
});

test('the cache of another build is ignored, even if the bundles are of one length', async ({ world }) => {
  const { bundle, start } = install(world);
  const source = readFileSync(bundle, 'latin1');
  writeFileSync(
    bundle,
    source.replace(/^\/\/ \w/, '// -').replaceAll('No workspaces yet', 'No WORKSPACES yet'),
  );
  await start().sees('No WORKSPACES yet');
});
