import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { connect } from '../../src/core/store/sqlite.js';
import { pollFor } from '../../src/core/system/waiting.js';
import { test } from '../support/world.js';
import { runCrowd } from './crashes/crowd.js';
import * as ledger from './crashes/ledger.js';
import { createMix, shells, sinks } from './crashes/mix.js';
import { draftsIn, endStraysAfterwards, strayProcesses } from '../support/leftovers.js';
import { killsPerCrowd as kills, seed } from './random.js';

const LEASE_WAS_SHORT_MS = 60_000;

const paneRows = async (world, format) =>
  (await world.tmux('list-panes', '-a', '-F', format)).split('\n').filter(Boolean);

async function checkNothingIsLost(world, history, receivers) {
  const { workspaces } = await world.lmx('ls');
  const running = workspaces.filter((workspace) => workspace.running);
  const existing = running.flatMap(({ name, terminals }) => [name, ...terminals.map((one) => one.address)]);
  expect.soft(ledger.wrongExistence(history, existing), 'terminals and workspaces').toEqual([]);
  expect.soft(ledger.missingFromJournal(history, await world.events()), 'journal').toEqual([]);
  expect.soft(ledger.fencesGivenTwice(history), 'fences').toEqual([]);

  for (const { address, received } of receivers) {
    await expect.poll(() => received().endsWith('END\r')).toBe(true);
    const calls = history.filter(({ name, input }) => name === 'send' && input.target === address);
    const sent = new Set(calls.map(({ input }) => input.text));
    const lines = received().split('\r').slice(0, -2);
    const torn = lines.filter((line) => !sent.has(`${line}\r`)).map((line) => line.slice(0, 80));
    const ids = lines.map((line) => line.slice(1, line.indexOf(' ')));
    expect.soft([...torn, ...ledger.wrongArrivals(calls, ids)], 'sends').toEqual([]);
  }
  const runs = history.filter(({ name }) => name === 'run');
  expect.soft(ledger.wrongArrivals(runs, world.readFile('ran').split('\n')), 'runs').toEqual([]);
  expect.soft(ledger.wrongRunResults(history), 'output of runs').toEqual([]);
}

async function checkNothingStaysLocked(world) {
  const locked = () => paneRows(world, '#{?pane_input_off,#{@lmx_name} #{@lmx_deadline},}');
  const isDue = (row) => Number(row.split(' ')[1]) < Date.now() + LEASE_WAS_SHORT_MS;
  await expect.poll(async () => (await locked()).filter(isDue), { message: 'tmux alone' }).toEqual([]);
  // A lease that is tied to a process ends when the next caller looks. The person's ends when they say so.
  await expect
    .poll(
      async () => {
        const { leases } = await world.lmx('lease', 'ls');
        for (const { terminal } of leases.filter(({ kind, state }) => kind === 'person' && state === 'live'))
          await world.lmx('lease', 'release', terminal);
        return [...leases, ...(await locked())];
      },
      { message: 'leases' },
    )
    .toEqual([]);

  const newcomer = world.as('newcomer');
  for (const sink of sinks) await newcomer('send', sink, 'END');
  for (const shell of shells) expect((await newcomer('run', shell, 'echo free')).output).toMatch('free');
}

/** What a killed call had prepared is kept for an hour, in case it belongs to a terminal that is starting. */
async function checkStateIsSwept(world, database) {
  const [parent] = readdirSync(join(world.state, 'terminals')).map((name) =>
    join(world.state, 'terminals', name),
  );
  for (const folder of [parent, join(world.state, 'hooks')])
    for (const name of readdirSync(folder)) utimesSync(join(folder, name), 0, 0);
  database.exec('UPDATE terminals SET created_at = 0; UPDATE tickets SET expires_at = 0');
  await world.open('an-hour-later');

  const column = (sql) => database.prepare(sql).all().flatMap(Object.values);
  const living = await paneRows(world, '#{@lmx_record}');
  const saved = column('SELECT details FROM saved_workspaces').join();
  const orphans = readdirSync(parent).filter((id) => !living.includes(id) && !saved.includes(id));
  expect.soft(column('SELECT id FROM terminals').sort(), 'records').toEqual(living.sort());
  expect.soft([...orphans, ...draftsIn(world.state)], 'state files').toEqual([]);
}

test(
  `32 processes, ${kills} of them killed in the middle of a call, lose and leave nothing (seed ${seed})`,
  { timeout: 240_000 + kills * 6000 },
  async ({ world }) => {
    world.env.TMPDIR = world.dir('tmp');
    endStraysAfterwards(world);
    await world.open('main');
    const receivers = await Promise.all(sinks.map((address) => world.sink(address)));
    await Promise.all(shells.map((address) => world.lmx('launch', address)));

    const history = await runCrowd(world, Array(32).fill(createMix(world)), { kills, callsPerKill: 6 });
    console.log(`STRESS_SEED=${seed}: ${history.length} calls\n${ledger.tally(history).join('\n')}`);
    expect.soft(ledger.unexplainedFailures(history), 'failures').toEqual([]);

    const database = connect(join(world.state, 'leasemux.db'));
    world.cleanups.push(() => database.close());
    database.exec('PRAGMA busy_timeout = 30000');
    expect(database.prepare('PRAGMA integrity_check').all()).toEqual([{ integrity_check: 'ok' }]);

    // Before any more calls, which could clear up what the dead have left.
    let strays;
    const noneIsLeft = async () => (strays = await strayProcesses(world)).length === 0;
    await pollFor(noneIsLeft, { timeoutMs: 60_000, maxPauseMs: 500 });
    expect.soft(strays, 'processes').toEqual([]);
    expect.soft(await world.tmux('list-buffers'), 'buffers').toBe('');
    expect.soft(readdirSync(world.env.TMPDIR), 'temporary files').toEqual([]);

    await checkNothingStaysLocked(world);
    await checkNothingIsLost(world, history, receivers);
    await checkStateIsSwept(world, database);
  },
);
