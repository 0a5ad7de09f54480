import { expect } from 'vitest';
import { helpGroups } from '../../src/cli/help-groups.js';
import { failureOf, lmxArgv, test } from '../support/world.js';

test('without a terminal, lmx prints what ls prints', async ({ world }) => {
  await world.open();
  const { stdout } = await world.cli([]);
  expect(stdout).toMatch(/api:shell +idle/);
  expect(stdout).toBe((await world.cli(['ls'])).stdout);
});

test('help lists every command in a group, the everyday ones first', async ({ world }) => {
  const { stdout } = await world.cli(['--help']);
  const sections = stdout.slice(stdout.indexOf('Everyday commands:')).split('\n\n');
  const listed = sections.map((section) => [
    section.split('\n')[0],
    [...section.matchAll(/^ {2}([a-z]+)/gm)].map(([, name]) => name),
  ]);
  expect(listed).toEqual(Object.entries(helpGroups));
  expect(stdout).not.toMatch(/^Commands:/m);
  expect((await world.cli(['help', 'lease'])).stdout).toMatch(/^Commands:\n( {2}.*\n)+ {2}help /m);
});

test('help reaches a command inside a group', async ({ world }) => {
  expect((await world.cli(['help', 'lease', 'take'])).stdout).toMatch(/^Usage: lmx lease take /);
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
  [['ls', '--as', 'you'], /is reserved for the user/],
  [['ls', '--as', 'a b'], /is not a valid agent name/],
  [['config', 'set', 'lease_tll', '1m'], /no preference/],
  [['config', 'set', 'journal_excerpts', 'perhaps'], /true or false/],
])('%j is bad input, in JSON too', async ([args, message], { world }) => {
  expect(await failureOf(world.lmx(...args))).toMatchObject({
    code: 'bad_input',
    status: 2,
    message: expect.stringMatching(message),
  });
});

test('preferences keep concurrent writes and unknown keys, and only the user changes them', async ({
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

test('a mistake is answered with the nearest thing that works', async ({ world }) => {
  await world.open();
  for (const [args, hint] of [
    [['sned'], 'Did you mean send?'],
    [['lease', 'aquire', 'api'], 'Did you mean acquire?'],
    [['worktree', 'ad', 'x'], 'Did you mean add?'],
    [['api'], 'lmx attach api'],
    [['read', 'apii'], 'Did you mean api?'],
    [['read', 'api:shel'], 'Did you mean api:shell?'],
    [['read', 'shell'], 'Did you mean api:shell?'],
    [['run', 'api', 'ls', '-la'], 'whole command in quotes'],
    [['launch', 'api:x', 'npm', '--port', '3'], '-- before the program'],
    [['log', 'apii'], 'No events for apii'],
  ])
    expect((await world.cli(args)).stderr).toContain(hint);
  expect((await world.lmx('lease')).leases).toEqual([]);
});

test('a table keeps its columns in a narrow terminal, and is whole in a pipe', async ({ world }) => {
  const name = 'a-workspace-with-a-very-long-name';
  await world.open(name);
  await world.lmx('lease', 'take', name);
  const terminal = world.inTerminal([...lmxArgv, 'ls'], { columns: 50 });
  await terminal.sees(/^NAME +STATE +WRITER +COMMAND +DIRECTORY\n.*…\n +a-w.*… +idle +you +bash\n\n/);
  expect((await world.cli(['ls'])).stdout).toContain(`${name}:shell`);
  const closed = await world.start(['bash', '-c', 'set -o pipefail; exec 3> >(:); wait $!; lmx ls >&3']);
  expect(closed).toMatchObject({ status: 0, stderr: '' });
});

test('Ctrl-C during a run prints the output so far, and interrupts the command', async ({ world }) => {
  await world.open();
  const running = world.cli(['run', 'api', 'printf start; sleep 60']);
  await expect.poll(() => world.ask('%0', '#{pane_current_command}')).toBe('sleep');
  await expect.poll(async () => (await world.lmx('read', 'api')).cursor).toMatch(/:5$/);
  running.child.kill('SIGINT');
  expect(await running).toMatchObject({
    status: 125,
    stdout: expect.stringMatching(/^start/),
    stderr: expect.stringContaining('interrupted'),
  });
  expect((await world.lmx('wait', 'api', '--exit')).exitCode).toBe(130);
});
