import { readdirSync, symlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { findProgram } from '../../src/core/system/files.js';
import { lmxArgv, test, testWith } from '../support/world.js';

async function examine(world, options) {
  const { status, stdout } = await world.cli(['doctor', '--json'], options);
  const { ok, checks } = JSON.parse(stdout);
  expect(status).toBe(ok ? 0 : 1);
  for (const check of checks) expect(Boolean(check.remedy)).toBe(check.status !== 'ok');
  return { ok, ...Object.fromEntries(checks.map(({ name, ...check }) => [name, check])) };
}
const found = (status, detail, remedy) => ({
  status,
  detail: expect.stringMatching(detail),
  ...(remedy && { remedy: expect.stringMatching(remedy) }),
});

testWith('bwrap')(
  'a healthy machine passes, and doctor starts no server and leaves no file',
  async ({ world }) => {
    world.program('claude', 'exit');
    await world.lmx('host', 'add', 'near', '--via', 'env', '--lmx', lmxArgv.join(' '));
    const env = { TMPDIR: world.dir('tmp') };
    expect(await examine(world, { env })).toMatchObject({
      ok: true,
      tmux: found('ok', /^tmux 3/),
      server: found('ok', /^none/),
      'takeover key': found('ok', /prefix G/),
      store: found('ok', /leasemux\.db$/),
      sandbox: found('ok', /not outside/),
      shells: found('ok', /^bash \d/),
      agents: found('ok', /claude/),
      'host near': found('ok', /reachable/),
    });
    expect(await world.sessions()).toEqual([]);
    expect(readdirSync(env.TMPDIR)).toEqual([]);
  },
);

test('each fault is named with its remedy, and none hides another', async ({ world }) => {
  await world.open();
  await world.lmx('host', 'add', 'far', '--via', 'false');
  await world.tmux('bind', 'G', 'clock-mode');
  world.write(`${world.state}/leasemux.db`, 'no database, but long enough to have a header');
  world.write('.config/leasemux/leasemux.yaml', 'profils: {}');
  const env = { SHELL: '/no/such/shell' };
  expect(await examine(world, { env })).toMatchObject({
    ok: false,
    server: found('ok', /1 session/),
    'takeover key': found('warning', /bound to something else/, /takeover_key/),
    store: found('problem', /damaged/, /Move/),
    config: found('problem', /leasemux\.yaml:1/, /profiles/),
    shells: found('problem', /no\/such\/shell/, /SHELL/),
    'host far': found('problem', /far/, /false/),
  });
  expect((await world.cli(['doctor'], { env })).stdout).toMatch(/^✗ store +Cannot use .*\n +→ Move/m);
});

test('a sandbox that cannot start is a warning, and one that confines nothing is a problem', async ({
  world,
}) => {
  world.program('bwrap', 'echo "bwrap: setting up uid map: Permission denied" >&2; exit 1');
  expect((await examine(world)).sandbox).toEqual(found('warning', /uid map/, /User namespaces/));
  world.program('bwrap', 'while [ "$1" != -- ]; do shift; done; shift; exec "$@"');
  expect((await examine(world)).sandbox).toEqual(found('problem', /outside its project/, /bwrap/));
});

test('without tmux it says how to install it', async ({ world }) => {
  symlinkSync(findProgram('bash', process.env), `${world.dir('few')}/bash`);
  const { tmux, agents } = await examine(world, { env: { PATH: world.path('few') } });
  expect(tmux).toEqual(found('problem', /not installed/, /install tmux/));
  expect(agents).toEqual(found('warning', /claude/, /Install/));
});

test('what setup prints can be appended to .tmux.conf, and read twice', async ({ world }) => {
  const file = world.write('lines.conf', (await world.cli(['setup'])).stdout);
  await world.tmux('new-session', '-d', 'cat', ';', 'source', file, ';', 'source', file);
  expect(await world.tmux('list-keys', '-T', 'prefix')).toMatch(/ g .*lmx --popup/);
  expect((await world.tmux('show', '-gv', 'status-right')).match(/#\(lmx statusline\)/g)).toHaveLength(1);
});

test('a mistyped preference or key action is named', async ({ world }) => {
  world.write('.config/leasemux/config.json', '{"colours": "accent=red", "keys": {"sned": "S"}}');
  expect((await examine(world)).config).toMatchObject(found('warning', /"colours".*colors.*"sned".*send/));
});
