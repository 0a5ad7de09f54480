import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { pollFor } from '../../src/core/system/waiting.js';
import { repository } from '../support/landing.js';
import { endStraysAfterwards, strayProcesses } from '../support/leftovers.js';
import { webServer } from '../support/servers.js';
import { SSHD, startSshd } from '../support/sshd.js';
import { testWith, World } from '../support/world.js';
import { runCrowd } from './crashes/crowd.js';
import { tally } from './crashes/ledger.js';
import * as routines from './crashes/routines.js';
import { killsPerCrowd as kills, seed } from './random.js';

async function checkRepository(world, { git }, landed) {
  const onMain = (await git('ls-tree', '--name-only', 'main')).split('\n');
  expect.soft(onMain.filter((name) => /^(land|drop)/.test(name))).toEqual(landed.sort());
  const wrong = landed.filter((name) => world.readFile(`api/${name}`) !== name.split('.')[0]);
  expect.soft(wrong, 'landed files').toEqual([]);
  expect.soft(await git('status', '--porcelain'), "the user's own work").toBe('M a\n?? notes');
  expect.soft(await git('fsck', '--full', '--strict', '--no-dangling')).toBe('');
  expect.soft(await git('for-each-ref', '--format=%(refname)', 'refs/heads')).toBe('refs/heads/main');
  expect.soft((await git('worktree', 'list')).split('\n')).toHaveLength(1);
  const inGit = readdirSync(world.path('api/.git'), { recursive: true });
  expect
    .soft(
      inGit.filter((name) => /\.lock$|tmp_/.test(name)),
      "git's own leftovers",
    )
    .toEqual([]);
  expect
    .soft(
      readdirSync(world.home).filter((name) => /api-(land|drop)/.test(name)),
      'folders',
    )
    .toEqual([]);
}

/** A draft is kept for an hour, in case it is in use, and the next write to its folder then removes it. */
async function checkDraftsAreSwept(world, { call, add }) {
  const drafts = () =>
    readdirSync(world.state, { recursive: true }).filter((path) => /(^|\/)draft-[^/]*$/.test(path));
  for (const path of drafts()) utimesSync(join(world.state, path), 0, 0);
  for (const [branch, ending] of [
    ['later', 'land'],
    ['last', 'discard'],
  ]) {
    await add(branch, { [branch]: '' });
    await call(ending, { workspace: branch });
  }
  expect.soft(drafts(), 'drafts').toEqual([]);
}

/** No prompt arrives twice or out of order, and one that was accepted arrives or is listed as failed. */
async function checkPrompts(world, heard, prompts) {
  const texts = prompts.map(({ input }) => input.text);
  const arrived = heard.filter((text) => !text.startsWith('HOLD'));
  expect.soft(arrived).toEqual(texts.filter((text) => arrived.includes(text)));
  const known = [...arrived, ...(await world.lmx('queue', 'ls')).prompts.map(({ text }) => text)];
  expect.soft(prompts.filter(({ result, input }) => result && !known.includes(input.text))).toEqual([]);
}

testWith(SSHD)(
  `a day's work, with ${kills} processes killed in the middle of a call, loses and leaves nothing (seed ${seed})`,
  { timeout: 240_000 + kills * 6000 },
  async ({ world }) => {
    world.env.TMPDIR = world.dir('tmp');
    const project = 'check: test -e a\nworktree: { copy: [.env] }';
    const repo = await repository(world, project);
    for (const [name, text] of Object.entries({ '.env': 'copied\n', a: 'edited\n', notes: 'untracked\n' }))
      world.write(`api/${name}`, text);
    const [allowed, refused] = [await webServer('127.0.0.2'), await webServer('127.0.0.3')];
    const boxed = { sandbox: 'workspace-write', network: { allow: [allowed.address] } };
    world.write('.config/leasemux/leasemux.yaml', JSON.stringify({ profiles: { boxed } }));
    await world.open('net');
    await world.open('api-chat');
    const agent = await repo.agent('chat');
    const host = await (await startSshd(world))('box');
    await host.open();
    const rebooted = new World();
    const worlds = [world, host, rebooted];
    worlds.forEach(endStraysAfterwards);
    world.cleanups.push(() => rebooted.close());

    const [landed, prompts] = [[], []];
    const crowd = [
      ...Array(3).fill(routines.landing(world, repo, landed)),
      ...Array(2).fill(routines.discarding(world, repo)),
      routines.openingLayouts(world),
      routines.restoring(rebooted),
      routines.browsing(world, { allowed, refused }),
      routines.headless(world),
      routines.runningOnHost(host),
      routines.queueing(world, agent, prompts),
    ];
    const history = await runCrowd(world, crowd, { kills, callsPerKill: 2.5 });
    console.log(`STRESS_SEED=${seed}: ${history.length} calls\n${tally(history).join('\n')}`);

    await checkPrompts(world, repo.prompts(), prompts);
    await world.lmx('kill', 'api-chat', '--yes');
    await checkRepository(world, repo, landed);
    await checkDraftsAreSwept(world, repo);
    expect.soft(refused.requests, 'refused host').toEqual([]);
    expect.soft(await world.sessions()).toEqual(['net']);

    let strays;
    const noneIsLeft = async () =>
      (strays = (await Promise.all(worlds.map(strayProcesses)))
        .flat()
        .filter((line) => !line.includes('sshd'))).length === 0;
    await pollFor(noneIsLeft, { timeoutMs: 90_000, maxPauseMs: 500 });
    expect.soft(strays, 'processes').toEqual([]);
    expect.soft(readdirSync(join(world.home, 'tmp')), 'temporary files').toEqual([]);
  },
);
