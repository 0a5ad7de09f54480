import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { Store } from '../../src/core/store/store.js';
import { connectAgent } from '../support/mcp.js';
import { failureOf, lmxArgv, test } from '../support/world.js';

const PAGE_BYTES = 4096;
const fileOf = (world) => join(world.state, 'leasemux.db');
const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', '/tmp']).status === 0;

function withStore(world, work) {
  const store = new Store(world.state, world.socket);
  try {
    return work(store);
  } finally {
    store.close();
  }
}

/** A workspace whose shell an agent holds. */
async function heldShell(world) {
  const { terminals } = await world.open();
  // The lease's border would start a late save, and only the test may touch the store.
  await world.tmux('set', '-s', '@lmx_save_pending', '1');
  const { lease } = await world.as('lead')('lease', 'acquire', 'api:shell');
  return { paneId: terminals[0].paneId, fence: lease.fence };
}

/** Changes the file's bytes. Returns how to read them, and how to put them back. */
function damage(world, change) {
  withStore(world, (store) => store.all('PRAGMA wal_checkpoint(TRUNCATE)'));
  const sound = readFileSync(fileOf(world));
  const damaged = Buffer.from(sound);
  change(damaged);
  writeFileSync(fileOf(world), damaged);
  return { prefix: [], file: fileOf(world), mend: () => writeFileSync(fileOf(world), sound) };
}

function damageTable(world, name) {
  const [{ rootpage }] = withStore(world, (store) =>
    store.all('SELECT rootpage FROM sqlite_schema WHERE name = ?', name),
  );
  return damage(world, (bytes) => bytes.fill(0xa5, (rootpage - 1) * PAGE_BYTES, rootpage * PAGE_BYTES));
}

/** A mount namespace in which `script` has changed the state directory. Outside it the store is sound. */
async function mounted(world, script) {
  withStore(world, (store) => store.all('PRAGMA wal_checkpoint(TRUNCATE)'));
  const keeper = world.start([
    'unshare',
    '-rm',
    'sh',
    '-ec',
    `${script}; echo ready; exec sleep 600`,
    world.state,
  ]);
  await expect.poll(() => keeper.output.stdout + keeper.output.stderr).toBe('ready\n');
  const { pid } = keeper.child;
  return {
    prefix: ['nsenter', '-t', String(pid), '-U', '-m', '--preserve-credentials'],
    file: `/proc/${pid}/root${fileOf(world)}`,
    mend: () => undefined,
  };
}

const fillUp =
  'cd "$0"; mount -t tmpfs -o size=1m none "$0"; cp -r . "$0"; cat /dev/zero >"$0/filler" 2>&- || :';

const conditions = [
  {
    name: 'full',
    says: /disk is full.*Free some space/s,
    mounts: true,
    cause: (world) => mounted(world, fillUp),
  },
  {
    name: 'read-only',
    says: /read-only.*XDG_STATE_HOME/s,
    mounts: true,
    cause: (world) => mounted(world, 'mount --bind -o ro "$0" "$0"'),
  },
  {
    name: 'damaged in its header',
    says: /damaged.*Move/s,
    cause: (world) => damage(world, (bytes) => bytes.fill(0xa5, 0, 100)),
  },
  {
    name: 'damaged in a later page',
    says: /damaged.*Move/s,
    cause: (world) => damageTable(world, 'terminals'),
  },
  {
    name: 'damaged inside a record',
    says: /damaged.*Move/s,
    cause: (world) =>
      damage(world, (bytes) =>
        bytes.write(bytes.toString('latin1').replaceAll('"owner"', '#owner#'), 'latin1'),
      ),
  },
  {
    name: 'from a newer release',
    says: /newer leasemux.*Upgrade/s,
    cause: (world) => damage(world, (bytes) => bytes.writeUInt32BE(999, 60)),
  },
];

describe.for(conditions)('a store that is $name', ({ says, mounts, cause }) => {
  test.skipIf(mounts && !canMount)(
    'is explained and kept, and the person can list and take over',
    async ({ world }) => {
      const { paneId, fence } = await heldShell(world);
      const { prefix, file, mend } = await cause(world);
      const cli = (...args) => world.start([...prefix, ...lmxArgv, ...args]);
      const json = async (...args) => JSON.parse((await cli('--json', ...args)).stdout);
      const options = () => world.tmux('show', '-p', '-t', paneId, ';', 'show', '-s');
      const [bytes, before] = [readFileSync(file), await options()];

      const { workspaces, warnings } = await json('ls');
      expect(warnings).toEqual([expect.stringMatching(says)]);
      expect(workspaces).toMatchObject([
        { name: 'api', root: world.path('api'), terminals: [{ lease: { holder: 'lead', state: 'live' } }] },
      ]);
      for (const refused of [
        ['send', 'api:shell', 'echo refused'],
        ['lease', 'release', 'api:shell'],
      ])
        expect(await cli('--as', 'lead', ...refused)).toMatchObject({
          status: 1,
          stderr: expect.stringMatching(says),
        });
      expect(await options()).toBe(before);

      expect((await json('lease', 'take', 'api:shell')).lease).toMatchObject({
        holder: 'you',
        fence: fence + 1,
      });
      expect(await cli('lease', 'release', 'api:shell')).toMatchObject({
        status: 0,
        stdout: expect.stringContaining('lead'),
        stderr: expect.stringMatching(says),
      });
      expect(readFileSync(file).equals(bytes)).toBe(true);

      mend();
      expect((await world.events('--actor', 'you')).slice(-2)).toMatchObject([
        { action: 'take', fence: fence + 1 },
        { action: 'release', fence: fence + 2 },
      ]);
    },
  );
});

test('with only the journal damaged, no change is made that it would miss', async ({ world }) => {
  const { paneId } = await heldShell(world);
  damageTable(world, 'events');
  const lead = world.as('lead');
  for (const args of [
    ['send', 'api', 'echo refused'],
    ['kill', 'api'],
    ['lease', 'release', 'api'],
  ])
    expect(await failureOf(lead(...args))).toMatchObject({ code: 'store_unavailable' });
  expect(await world.ask(paneId, '#{@lmx_holder}')).toBe('lead');
  expect((await world.lmx('read', 'api')).text).not.toContain('refused');
});

test('text that was delivered is reported so, though the journal then refuses it', async ({ world }) => {
  await world.open();
  damageTable(world, 'events_by_terminal');
  expect(await world.lmx('send', 'api', 'true')).toEqual({
    outcome: 'submitted',
    warnings: [expect.stringContaining('damaged')],
  });
});

test('panes that never had a fence get ones of their own, which go on rising', async ({ world }) => {
  await world.tmux('new', '-d', '-s', 'plain', 'cat', ';', 'split-window', 'cat');
  const { mend } = damage(world, (bytes) => bytes.fill(0, 0, 16));
  const taken = await Promise.all(['%0', '%1'].map((pane) => world.lmx('lease', 'take', pane)));
  const [first, second] = taken.map(({ lease }) => lease.fence);
  expect(Math.abs(first - second)).toBeGreaterThanOrEqual(1000);

  const client = await world.attach('%1');
  client.press('prefix', 'G');
  await expect.poll(() => world.ask('%1', '#{@lmx_fence}')).toBe(String(second + 1));
  mend();
  expect((await world.as('lead')('lease', 'acquire', '%1')).lease.fence).toBe(second + 2);
});

test('the TUI lists, previews, takes and attaches without the store, and journals it later', async ({
  world,
}) => {
  const { paneId, fence } = await heldShell(world);
  await world.as('lead')('send', 'api', 'echo pre""view');
  const { mend } = damage(world, (bytes) => bytes.fill(0xa5, 0, 100));
  const holder = () => world.ask(paneId, '#{@lmx_holder}');
  await world.tmux('set', '-g', 'assume-paste-time', '0');

  const tui = await world.openTui();
  tui.press('j');
  await tui.sees('preview');
  tui.press('t');
  await tui.sees(/shell.* you/);
  tui.press('Enter');
  await expect.poll(() => world.tmux('list-clients', '-F', '#{pane_id}')).toBe(paneId);
  tui.press('prefix', 'G');
  await expect.poll(holder).toBe('lead');

  mend();
  // No other lmx runs, so it is the TUI that collects them.
  await expect.poll(() => world.ask(paneId, '#{@lmx_events}')).toBe('');
  expect((await world.events()).slice(-2)).toMatchObject([
    { action: 'take', fence: fence + 1 },
    { action: 'release', fence: fence + 2 },
  ]);
});

test('a running MCP server notices a newer store, and follows one that is replaced', async ({ world }) => {
  const agent = await connectAgent(world);
  const shell = await agent.launch();
  withStore(world, (store) => store.run('PRAGMA user_version = 999'));
  for (const call of [() => shell.run('true'), () => shell('read'), () => agent.call('list')])
    expect(await failureOf(call())).toMatchObject({ code: 'store_unavailable' });

  const moveAside = () => {
    rmSync(world.path('aside'), { recursive: true, force: true });
    mkdirSync(world.path('aside'));
    for (const suffix of ['', '-wal', '-shm']) {
      try {
        renameSync(fileOf(world) + suffix, world.path(`aside/store${suffix}`));
      } catch {
        // The last connection to close takes the log away.
      }
    }
  };
  moveAside();
  await agent.launch('second');
  moveAside();
  await agent.launch('third');
  expect(await world.events()).toMatchObject([
    { action: 'launch', terminal: expect.stringContaining('third') },
  ]);
});
