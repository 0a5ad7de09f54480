import { existsSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { isMacos } from '../support/macos/platform.js';
import { test } from '../support/world.js';

const onLinux = test.skipIf(isMacos);
const preload = join(import.meta.dirname, '../support/as-machine.cjs');

function machine(world, digit, type = 'nfs4') {
  const env = { NODE_OPTIONS: `--require ${preload}`, TEST_MACHINE: `${digit}:${type}` };
  const lmx = (...args) => world.lmx(...args, { env });
  return Object.assign(lmx, {
    names: async () => (await lmx('ls')).workspaces.map(({ name }) => name),
    store: async () => (await lmx('doctor')).checks.find(({ name }) => name === 'store'),
  });
}

/** Another machine has no server at the same socket path. */
async function elsewhere(world, work) {
  renameSync(world.socket, `${world.socket}.away`);
  try {
    return await work();
  } finally {
    renameSync(`${world.socket}.away`, world.socket);
  }
}

// Byte 18 of the header is 2 with a write-ahead log, and 1 with a rollback journal.
const journalOf = (folder) => (readFileSync(join(folder, 'leasemux.db'))[18] === 2 ? 'wal' : 'rollback');

onLinux('machines that share a home have separate stores, with no write-ahead log', async ({ world }) => {
  const [one, two] = [machine(world, 1), machine(world, 2)];
  await one('open', '-d', world.dir('api'));
  expect(await elsewhere(world, two.names)).toEqual([]);
  expect(await elsewhere(world, machine(world, 3, 'ext4').names)).toEqual([]);
  expect(await elsewhere(world, one.names)).toEqual(['api']);

  const { status, detail } = await one.store();
  expect([status, detail]).toEqual(['ok', expect.stringMatching(/network file system \(nfs4\)/)]);
  const folder = detail.split('/leasemux.db')[0];
  expect(journalOf(folder)).toBe('rollback');
  expect(readdirSync(folder)).toContain('terminals');
  expect(existsSync(join(world.state, 'terminals'))).toBe(false);
});

onLinux(
  'an existing store stays with the machine that uses it, whichever upgrades first',
  async ({ world }) => {
    await world.open();
    // Like an older release, this process has the store open with a write-ahead log.
    const older = await world.authority();
    await older.call('ls', {});
    const [maker, early, late] = [machine(world, 1), machine(world, 2), machine(world, 3)];

    // This one cannot be told from the maker after a reboot, so it gets a copy.
    expect(await elsewhere(world, early.names)).toEqual(['api']);
    expect(await maker.store()).toMatchObject({
      status: 'warning',
      detail: expect.stringContaining(join(world.state, 'leasemux.db')),
    });
    expect(await elsewhere(world, late.names)).toEqual([]);
    await maker('send', 'api:shell', 'true');
    expect((await older.call('log', {})).events.map(({ action }) => action)).toContain('send');

    await older.close();
    await expect.poll(async () => (await maker.store()).status).toBe('ok');
  },
);

onLinux.for(['ext4', 'virtiofs'])('on %s, a new machine id keeps the workspaces', async (type, { world }) => {
  await machine(world, 1, type)('open', '-d', world.dir('api'));
  expect(await elsewhere(world, machine(world, 2, type).names)).toEqual(['api']);
  expect(journalOf(world.state)).toBe(type === 'ext4' ? 'wal' : 'rollback');
});
