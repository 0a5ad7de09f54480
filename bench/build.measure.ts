// What each trick of the build saves. One that saves nothing is to be removed.
import { appendFileSync, cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { lmxArgv, project, test } from '../test/support/world.js';
import { interleave } from './support/compare.js';
import { costOf } from './support/cost.js';
import { growTo } from './support/crowd.js';
import { residentMiB } from './support/memory.js';
import { shareOfCore } from './support/processor-time.js';
import { reportRatio } from './support/report.js';

const IDLE_MS = 120_000;

/** The argv of a copy of the built program, after `change` has taken a trick out of it. */
function variant(world, name, change) {
  const copy = world.dir(`variants/${name}`);
  for (const path of ['bin', 'dist', 'package.json'])
    cpSync(join(project, path), join(copy, path), { recursive: true });
  symlinkSync(join(project, 'node_modules'), join(copy, 'node_modules'));
  // The name goes into each cache's, so that the copies do not replace each other's stamps.
  replaceIn(join(copy, 'bin/lmx.js'), '`code-cache/', `\`code-cache/${name}-`);
  change((path) => join(copy, path));
  return ['env', `XDG_CACHE_HOME=${copy}/cache`, process.execPath, join(copy, 'bin/lmx.js')];
}

function replaceIn(path, from, to) {
  const text = readFileSync(path, 'utf8');
  if (!text.includes(from)) throw new Error(`${path} has no ${from}`);
  writeFileSync(path, text.replaceAll(from, to));
}

function useUtf8(path) {
  for (const bundle of ['cli-lmx.js', 'tui.js']) appendFileSync(path(`dist/${bundle}`), '// ✓');
  replaceIn(path('bin/lmx.js'), "filename, 'latin1'", "filename, 'utf8'");
}

test('the tricks that start a command sooner', async ({ world }) => {
  for (let index = 0; index < 10; index++) await world.open(`project${index}`);
  const list = (name, change) => {
    const argv = variant(world, name, change);
    return async () => (await costOf(world, [...argv, 'ls'])).processor;
  };
  const ms = await interleave(
    {
      built: list('built', () => undefined),
      uncached: list('uncached', (path) => writeFileSync(path('cache'), '')),
      oneBundle: list('one', (path) => rmSync(path('dist/cli-ls.js'))),
    },
    40,
  );
  reportRatio('ls without the code cache ÷ as built, processor time', ms.uncached, ms.built);
  reportRatio('ls without a bundle of its own ÷ as built', ms.oneBundle, ms.built);
});

test('the tricks that keep the idle TUI small', async ({ world }) => {
  await growTo(world, 100);
  const shim = world.write('no-flags.cjs', "require('node:v8').setFlagsFromString = () => {};");
  const argvs = [lmxArgv, [process.execPath, '--require', shim, lmxArgv[1]], variant(world, 'utf8', useUtf8)];
  // The first use writes the code cache.
  for (const argv of argvs) {
    const first = world.inTerminal(argv);
    await first.sees('project0');
    first.press('q');
    await first.exited();
  }
  const [built, stock, utf8] = argvs.map((argv) => world.inTerminal(argv).pid);
  await pause(15_000);
  const shares = await Promise.all([stock, built].map((pid) => shareOfCore([pid], IDLE_MS)));
  const mib = { unit: 'MiB' };
  reportRatio("Idle TUI with V8's own flags ÷ as built, share of a core", ...shares, { unit: '%' });
  reportRatio('Its memory', residentMiB(stock), residentMiB(built), mib);
  reportRatio(
    'Idle TUI from bundles in UTF-8 ÷ as built, memory',
    residentMiB(utf8),
    residentMiB(built),
    mib,
  );
});
