import { expect } from 'vitest';
import { failureOf, test } from '../support/world.js';

test('without a terminal, lmx prints what ls prints', async ({ world }) => {
  await world.open();
  const { stdout } = await world.cli([]);
  expect(stdout).toMatch(/api:shell +idle/);
  expect(stdout).toBe((await world.cli(['ls'])).stdout);
});

test('an error is a cause and a next step on stderr, with a stack only on request', async ({ world }) => {
  await world.open();
  expect(await world.cli(['read', 'apo'])).toEqual({
    status: 3,
    stdout: '',
    stderr: 'lmx: There is no workspace named "apo".\nDid you mean api? List them with: lmx ls\n',
  });
  expect((await world.cli(['read', 'apo'], { env: { LEASEMUX_DEBUG: '1' } })).stderr).toMatch(/^ +at /m);
});

test.for([
  [['lunch'], /no command "lunch"/],
  [['send'], /missing required argument/],
  [['ls', '--nope'], /unknown option/],
  [['lease', 'acquire', 'api', '--ttl', '5'], /--ttl must be a duration/],
  [['lease', 'handoff', 'api'], /--to is required/],
  [['ls', '--as', 'you'], /is the person's/],
  [['ls', '--as', 'a b'], /cannot be an agent's name/],
  [['config', 'set', 'lease_tll', '1m'], /no preference/],
  [['config', 'set', 'journal_excerpts', 'perhaps'], /true or false/],
])('%j is bad input, in JSON too', async ([args, message], { world }) => {
  expect(await failureOf(world.lmx(...args))).toMatchObject({
    code: 'bad_input',
    status: 2,
    message: expect.stringMatching(message),
  });
});

test('preferences keep concurrent writes and unknown keys, and only the person changes them', async ({
  world,
}) => {
  const file = '.config/leasemux/config.json';
  world.write(file, Buffer.from('\ufeff{\r\n"from_later": 1, "journal_excerpts": "yes"}', 'utf16le'));
  await Promise.all([
    world.lmx('config', 'set', 'lease_ttl', '1m'),
    world.lmx('config', 'set', 'takeover_key', 'T'),
  ]);
  expect(JSON.parse(world.readFile(file))).toEqual({
    from_later: 1,
    journal_excerpts: 'yes',
    lease_ttl: '1m',
    takeover_key: 'T',
  });
  expect((await world.lmx('config')).preferences).toMatchObject({ journal_excerpts: true, lease_ttl: '1m' });
  expect((await world.lmx('config', 'unset', 'lease_ttl')).value).toBe('5m');
  expect((await failureOf(world.as('lead')('config', 'set', 'takeover_key', 'none'))).code).toBe(
    'not_allowed',
  );

  world.write(file, '{"lease_ttl": ');
  expect((await failureOf(world.lmx('config', 'set', 'lease_ttl', '1m'))).code).toBe('config_invalid');
  expect(world.readFile(file)).toBe('{"lease_ttl": ');
});

test("a coding agent's calls are its own, named after its terminal", async ({ world }) => {
  await world.open();
  await world.sink('api:sink');
  world.env.LEASEMUX_SOCKET = undefined;
  const inPane = { TMUX: `${world.socket},1,0`, TMUX_PANE: '%0' };
  const actorWith = async (env) => {
    await world.lmx('send', 'api:sink', 'x', { env: { ...inPane, ...env } });
    return (await world.events({ env: inPane })).at(-1).actor;
  };
  expect(await actorWith({})).toBe('you');
  expect(await actorWith({ CLAUDECODE: '1' })).toBe('api:shell');
  expect(await actorWith({ LEASEMUX_ACTOR: 'lead' })).toBe('lead');

  await world.lmx('lease', 'take', 'api:shell', { env: inPane });
  expect(await actorWith({ LEASEMUX_ACTOR: 'lead' })).toBe('you');
  await world.lmx('send', 'api:shell', '(exec -a codex cat)', { env: inPane });
  await expect.poll(() => actorWith({})).toBe('api:shell');
});
