// Runs only with the macOS branches forced: see test/support/macos/vitest.config.js.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { pause } from '../../src/core/system/waiting.js';
import { buildAsMacos, macosTools } from '../support/macos/build.js';
import { codeOf, isAlive, test } from '../support/world.js';

/** Gives the world a build of its own, whose ps is counted and fails while the shell condition in `fails` holds. */
function controlPs(world) {
  const [log, fails] = [world.write('ps.log'), world.path('ps.fails')];
  const script = `#!/bin/sh\necho >>${log}\n[ -e ${fails} ] && . ${fails} && exit 1\nexec ${macosTools}/ps "$@"\n`;
  world.write('tools/ps', script, 0o755);
  const build = buildAsMacos(world.dir('build'), `${world.path('tools')}:${macosTools}`);
  world.cli = (args, options) => world.start([process.execPath, join(build, 'bin/lmx.js'), ...args], options);
  return {
    count: () => world.readFile('ps.log').length,
    fail: (condition = 'true') => world.write('ps.fails', condition),
    recover: () => rmSync(fails),
  };
}

async function openWithProfile(world, profile) {
  world.write('.config/leasemux/leasemux.yaml', `profiles: { p: ${profile} }`);
  await world.open();
  const bot = world.as('bot');
  await bot('launch', 'api:s', '--profile', 'p');
  return bot;
}

test('a secret is fetched once, and is in no reply or recording', async ({ world }) => {
  const source = `{ from: command, ref: "echo x >>~/asked; echo made up A=value" }`;
  const bot = await openWithProfile(world, `{ env: { API_TOKEN: ${source} } }`);
  const { output } = await bot('run', 'api:s', 'echo "<$API_TOKEN>"');
  expect(output).toMatch(/^<.+>\n$/);
  expect(output + (await bot('read', 'api:s')).text).not.toContain('A=value');
  const search = await world.start(['grep', '-rlF', '<made up', world.state]);
  expect([search.status, world.readFile('asked')]).toEqual([1, 'x\n']);
});

test('under an allow list only a short answer passes unchecked', async ({ world }) => {
  const bot = await openWithProfile(world, '{ commands: { allow: [head] } }');
  await bot('run', 'api:s', 'head -n1', '--timeout', '500ms').catch(() => {});
  await expect.poll(async () => (await world.terminal('api:s')).status).toBe('running');
  await expect(bot('send', 'api:s', 'touch x')).rejects.toMatchObject({ status: 4 });
  await bot('send', 'api:s', 'y');
  expect(await bot('wait', 'api:s', '--exit')).toMatchObject({ exitCode: 0 });
});

test('a kill ends an orphan, and is never complete without ps', async ({ world }) => {
  const ps = controlPs(world);
  await world.open();
  const orphan = async (target) =>
    /(\d+)\n$/.exec((await world.lmx('run', target, '(nohup sleep 60 &>/dev/null & echo $!)')).output)[1];
  const { terminal } = await world.lmx('launch', 'api:other');
  const [first, second] = [await orphan('api:shell'), await orphan('api:other')];
  world.cleanups.push(() => isAlive(second) && process.kill(Number(second), 'SIGKILL'));

  ps.fail();
  expect(await codeOf(world.lmx('kill', 'api:other', '--yes'))).toBe('processes_unavailable');
  expect(await world.ask(terminal.paneId, '#{pane_dead}')).toBe('0');
  ps.fail(`! /bin/ps -o tty= -p ${second} | grep -q pts`);
  expect(await codeOf(world.lmx('kill', 'api:other', '--yes'))).toBe('outcome_unknown');
  ps.recover();
  await world.lmx('kill', 'api', '--yes');
  expect(isAlive(first)).toBe(false);
});

test('a waiting run starts few ps, and outlasts their failure; a send does not guess', async ({ world }) => {
  const ps = controlPs(world);
  await world.open();
  const run = world.lmx('run', 'api:shell', 'touch begun; until [ -e end ]; do sleep 0.1; done; (exit 7)');
  await expect.poll(async () => (await world.start(['ls', 'api'])).stdout).toContain('begun');
  const [before, start] = [ps.count(), Date.now()];
  await pause(3000);
  // The margin is for the recorder's first question, and one check at the edge of the period.
  expect(ps.count() - before).toBeLessThanOrEqual((2 * (Date.now() - start)) / 1000 + 3);

  const failedAt = ps.count();
  ps.fail();
  await expect.poll(ps.count).toBeGreaterThan(failedAt + 1);
  expect(await codeOf(world.lmx('send', 'api:shell', 'text'))).toBe('processes_unavailable');
  world.write('api/end');
  expect(await run).toMatchObject({ reason: 'exited', exitCode: 7 });
});
