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

const IDLE_MS = 30_000;

/** The argv of a copy of the built program, after `change` has taken a trick out of it. */
function variant(world, name, change) {
  const copy = world.dir(`variants/${name}`);
  for (const path of ['bin', 'dist', 'package.json'])
    cpSync(join(project, path), join(copy, path), { recursive: true });
  symlinkSync(join(project, 'node_modules'), join(copy, 'node_modules'));
  change((path) => join(copy, path));
  return ['env', `XDG_CACHE_HOME=${copy}/cache`, process.execPath, join(copy, 'bin/lmx.js')];
}

function replaceIn(path, from, to) {
  const text = readFileSync(path, 'utf8');
  if (!text.includes(from)) throw new Error(`${path} has no ${from}`);
  writeFileSync(path, text.replaceAll(from, to));
}

test('the tricks that start a command sooner', async ({ world }) => {
  for (let index = 0; index < 10; index++) await world.open(`project${index}`);
  // The name goes into each cache's, so that the copies do not replace each other's stamps.
  const list = (name, change) => {
    const argv = variant(world, name, (path) => {
      replaceIn(path('bin/lmx.js'), '`code-cache/', `\`code-cache/${name}-`);
      change(path);
    });
    return async () => (await costOf(world, [...argv, 'ls'])).processor;
  };
  const ms = await interleave(
    {
      built: list('built', () => undefined),
      uncached: list('uncached', (path) => writeFileSync(path('cache'), '')),
      oneBundle: list('one', (path) => rmSync(path('dist/cli-ls.js'))),
      utf8: list('utf8', (path) => {
        appendFileSync(path('dist/cli-ls.js'), '// ✓');
        replaceIn(path('bin/lmx.js'), "filename, 'latin1'", "filename, 'utf8'");
      }),
    },
    40,
  );
  reportRatio('ls without the code cache ÷ as built, processor time', ms.uncached, ms.built);
  reportRatio('ls without a bundle of its own ÷ as built', ms.oneBundle, ms.built);
  reportRatio('ls from a bundle in UTF-8 ÷ as built', ms.utf8, ms.built);
});

test("the idle TUI's V8 flags", async ({ world }) => {
  await growTo(world, 100);
  const shim = world.write('no-flags.cjs', "require('node:v8').setFlagsFromString = () => {};");
  // The first use writes the code cache.
  const first = await world.openTui();
  first.press('q');
  await first.exited();
  const tuis = [lmxArgv, [process.execPath, '--require', shim, lmxArgv[1]]].map((argv) =>
    world.inTerminal(argv),
  );
  await pause(15_000);
  const [built, stock] = await Promise.all(tuis.map(({ pid }) => shareOfCore([pid], IDLE_MS)));
  reportRatio("Idle TUI with V8's own flags ÷ as built, share of a core", stock, built, { unit: '%' });
  reportRatio('Its memory', residentMiB(tuis[1].pid), residentMiB(tuis[0].pid), { unit: 'MiB' });
});
