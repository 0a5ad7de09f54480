import { symlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { connectAgent } from '../support/mcp.js';
import { SSHD, startSshd } from '../support/sshd.js';
import { codeOf, project, test, testWith } from '../support/world.js';

/** A terminal that has printed these lines, and then enough to scroll them off its screen. */
async function printing(world, target, ...lines) {
  await world.lmx(
    'launch',
    target,
    '--',
    'sh',
    '-c',
    'printf "%s\\n" "$@"; seq 300; exec cat',
    'sh',
    ...lines,
  );
  await world.screenShowing(target, /^300$/m);
}

const linesOf = ({ matches }) => matches.map(({ terminal, line }) => `${terminal} ${line}`);

test('search finds text and patterns in all scrollback, within a workspace or a limit', async ({ world }) => {
  for (const name of ['api', 'web']) await world.open(name);
  const wrapped = `${'x'.repeat(117)}needle`;
  await printing(world, 'api:log', 'a Needle (1.5)', '#{pane_id} --needle', wrapped);
  await printing(world, 'web:log', 'needle 105');
  const { call } = await world.authority();
  const search = async (text, more) => linesOf(await call('search', { text, ...more }));

  expect(await world.lmx('search', '(1.5)')).toMatchObject({
    matches: [{ terminal: 'api:log', source: 'screen', line: 'a Needle (1.5)', start: 9, end: 14 }],
    truncated: false,
  });
  expect(await search('needle')).toHaveLength(4);
  expect(await search('xneedle')).toEqual([`api:log ${wrapped}`]);
  expect(await search('Needle')).toEqual(['api:log a Needle (1.5)']);
  expect(await search('#{pane_id}')).toEqual(['api:log #{pane_id} --needle']);
  expect(await search('1.5\\)?$', { regex: true, in: 'web' })).toContain('web:log needle 105');
  expect(await search('needle', { in: 'web' })).toEqual(['web:log needle 105']);
  expect(await call('search', { text: 'needle', limit: 3 })).toMatchObject({ truncated: true });
  expect(await call('search', { text: 'needle', limit: 4 })).toMatchObject({ truncated: false });

  expect((await world.cli(['search', '--', '--needle'])).stdout).toBe('api:log: #{pane_id} --needle\n');
  expect(await world.cli(['search', 'haystack'])).toEqual({
    status: 0,
    stdout: '',
    stderr: 'lmx: No matches.\n',
  });
  expect(await codeOf(call('search', { text: 'needle', in: 'nowhere' }))).toBe('not_found');
  for (const input of [{ text: '' }, { text: 'a\nb' }, { text: '(', regex: true }, { text: 'a', limit: 0 }])
    expect(await codeOf(call('search', input))).toBe('bad_input');
  expect(await codeOf(world.lmx('search', '--regex', '(x+)+y'))).toBe('bad_input');
});

test("search reads an agent's transcript, with its secrets masked, and leaves its result unread", async ({
  world,
}) => {
  symlinkSync(`${project}/test/support/recording-agent.js`, `${world.dir('lib')}/claude`);
  world.program('claude', `exec node ${world.path('lib/claude')} "$@"`);
  const profile = 'keyed: { env: { API_TOKEN: { from: command, ref: echo made-up-value } } }';
  world.write('.config/leasemux/leasemux.yaml', `profiles: { ${profile} }`);
  await world.open();
  await world.lmx('launch', 'api:claude', '--agent', 'claude', '--profile', 'keyed');
  await world.lmx('wait', 'api:claude', '--status', 'idle');
  await world.lmx('send', 'api:claude', 'pelican');
  await expect.poll(async () => (await world.terminal('api:claude')).status).toBe('done');

  expect((await world.lmx('search', '1234 pelican')).matches).toMatchObject([
    { terminal: 'api:claude', source: 'transcript', role: 'assistant' },
  ]);
  expect((await world.as('reader')('search', 'made-up-value')).matches).toEqual([]);
  expect((await world.terminal('api:claude')).status).toBe('done');
});

test('an agent that another agent launched searches only its own scope, and tidies nothing', async ({
  world,
}) => {
  world.program('helper', 'echo "$LEASEMUX_ACTOR" >~/actor; exec cat');
  world.write(
    '.config/leasemux/leasemux.yaml',
    'agents: { helper: {} }\nterminals: { common: { shared: true } }',
  );
  await world.open();
  await printing(world, 'api:private', 'needle of the user');
  await world.lmx('launch', 'api:common');
  await world.lmx('run', 'api:common', 'echo needle for $((1 + 1))');
  const lead = await connectAgent(world, ['--as', 'lead']);
  await lead.call('sys_agent_launch', { agent: 'helper', session: 'a' });
  await expect.poll(() => world.readFile('actor')).toMatch(/\n/);
  const helper = world.as(world.readFile('actor').trim());

  expect(linesOf(await helper('search', '--regex', '^needle'))).toEqual(['api:common needle for 2']);
  expect((await helper('search', 'of the user', '--in', 'api')).matches).toEqual([]);
  expect(await codeOf(helper('search', 'needle', '--in', 'api:private'))).toBe('not_allowed');
  for (const args of [
    ['rename', 'api:common', 'mine'],
    ['prune', '--yes'],
    ['dismiss', 'api:common'],
  ])
    expect(await codeOf(world.as('lead')(...args))).toBe('not_allowed');
});

testWith(SSHD)('search prints the matches of a host', async ({ world }) => {
  const box = await (await startSshd(world))('box');
  await box.open();
  await printing(box, 'api:log', 'far needle');
  expect((await world.cli(['--host', 'box', 'search', 'needle'])).stdout).toBe('api:log: far needle\n');
  expect(linesOf(await world.lmx('--host', 'box', 'search', 'needle'))).toEqual(['api:log far needle']);
});
