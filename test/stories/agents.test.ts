import { symlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { codeOf, failureOf, project, test } from '../support/world.js';

const entries = (world) =>
  world
    .readFile('agent.log')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const heard = (world) =>
  entries(world)
    .filter(({ argv }) => !argv)
    .map(({ prompt }) => prompt ?? 'APPROVED');

function install(world, name = 'claude') {
  symlinkSync(`${project}/test/support/fake-agent.js`, `${world.dir('lib')}/${name}`);
  world.program(name, `exec node ${world.path(`lib/${name}`)} "$@"`);
}

/** The fake agent, started by hand in a shell. */
async function agentIn(world, habits = '') {
  install(world);
  world.write('habits', habits);
  await world.open();
  await world.lmx('send', 'api:shell', 'claude');
  await world.screenShowing('api:shell', /shortcuts|new design/);
  return {
    send: async (...args) => (await world.lmx('send', 'api:shell', ...args)).outcome,
    status: async () => (await world.lmx('status', 'api:shell')).status,
    wait: async (statuses) => (await world.lmx('wait', 'api:shell', '--status', statuses)).terminal.status,
  };
}

test('send, wait and read make a loop that misses no turn, however short', async ({ world }) => {
  const agent = await agentIn(world);
  expect(await world.lmx('status', 'api')).toMatchObject({
    status: 'idle',
    agent: 'claude',
    evidence: [{ region: 'box' }],
  });
  for (const prompt of ['one\n\ntwo', '!ls', 'ask @bob']) {
    expect(await agent.send(prompt)).toBe('submitted');
    expect(await agent.wait('done,blocked')).toBe('done');
    await world.lmx('read', 'api');
    expect(await agent.status()).toBe('idle');
  }
  expect(heard(world)).toEqual(['one\n\ntwo', ' !ls', 'ask @bob ']);
});

test('wait --match sees an answer above the input box, and no older one', async ({ world }) => {
  const agent = await agentIn(world);
  await agent.send('one');
  await agent.send('HOLD');
  expect(await codeOf(world.lmx('wait', 'api', '--match', 'Finished|HOLD', '--timeout', '500ms'))).toBe(
    'timeout',
  );
  world.write('release');
  expect((await world.lmx('wait', 'api', '--match', 'Finished')).reason).toBe('matched');
});

test('a prompt during work is queued, and the wait lasts until the work is done', async ({ world }) => {
  const agent = await agentIn(world);
  await agent.send('HOLD');
  expect(await world.terminal('api')).toMatchObject({ status: 'working', since: expect.any(String) });
  expect(await agent.send('then HOLD again')).toBe('queued');
  world.write('release');
  await world.screenShowing('api', '> then HOLD');
  expect(await codeOf(world.lmx('wait', 'api', '--status', 'done,idle', '--timeout', '300ms'))).toBe(
    'timeout',
  );
  world.write('release');
  expect(await agent.wait('done')).toBe('done');
});

test.for([
  ['swallow', 'submitted', ['hello']],
  ['stall swallow', 'submitted', ['hello']],
  ['deaf', 'unconfirmed', []],
  ['garbled', 'typed', []],
])('an agent with the habits %j reports %s', async ([habits, outcome, prompts], { world }) => {
  await agentIn(world, habits);
  expect(await world.cli(['send', 'api', 'hello'])).toMatchObject({
    stdout: `${outcome}\n`,
    status: outcome === 'unconfirmed' ? 1 : 0,
  });
  expect(heard(world)).toEqual(prompts);
});

test('text never goes into a dialog, and only the person answers one', async ({ world }) => {
  const agent = await agentIn(world);
  const lead = world.as('lead');
  expect(await codeOf(lead('send', 'api', 'DIALOG', '--keys', 'C-m Enter'))).toBe('agent_blocked');
  expect(await agent.wait('done,blocked')).toBe('blocked');
  for (const text of ['yes', '']) expect(await codeOf(agent.send(text))).toBe('agent_blocked');
  for (const flags of [
    ['--keys', 'Enter'],
    ['x', '--force'],
  ])
    expect(await codeOf(lead('send', 'api', ...flags))).toBe('not_allowed');
  expect(heard(world)).toEqual(['DIALOG']);

  await world.lmx('config', 'set', 'agents_may_answer', 'true');
  await lead('send', 'api', '--keys', 'Enter');
  expect(await agent.wait('done,blocked')).toBe('done');

  world.write('habits', 'interrupt');
  expect(await failureOf(agent.send('hello'))).toMatchObject({ code: 'agent_blocked', typed: 5 });
  expect(heard(world)).toEqual(['DIALOG', 'APPROVED']);
});

test('a takeover cuts a delivery off before its Enter, and the error says what was typed', async ({
  world,
}) => {
  await agentIn(world, 'stall');
  await world.as('lead')('lease', 'acquire', 'api');
  const before = await world.ask('%0', '#{@lmx_input}');
  const sending = failureOf(world.as('lead')('send', 'api', 'hello'));
  await expect.poll(() => world.ask('%0', '#{@lmx_input}')).not.toBe(before);
  await world.lmx('lease', 'take', 'api');
  expect(await sending).toMatchObject({ code: 'lease_lost', typed: 5 });
  expect(heard(world)).toEqual([]);
});

test('a draft stays, unless the person forces it', async ({ world }) => {
  const agent = await agentIn(world);
  expect(await agent.send('!half', '--no-enter')).toBe('typed');
  expect(await codeOf(agent.send('other'))).toBe('draft_present');
  expect(await agent.send(' more', '--force')).toBe('submitted');
  expect(await agent.send('')).toBe('typed');
  expect(heard(world)).toEqual([' !half more']);
});

test("a shell that prints a dialog's words is no agent", async ({ world }) => {
  await world.open();
  await world.lmx('run', 'api', "printf ' Do you want to proceed?\\n ❯ 1. Yes\\n Esc to cancel\\n'");
  await expect.poll(() => world.lmx('status', 'api')).toMatchObject({ status: 'idle', agent: null });
});

test('launch --agent passes the prompt, our server and an id, and edits no config', async ({ world }) => {
  install(world);
  await world.open();
  const prompt = `-x "it's" HOLD ${'long '.repeat(8000)}`;
  await world.lmx(
    'launch',
    'api:claude',
    '--agent',
    'claude',
    `--prompt=${prompt}`,
    '--',
    '--model',
    'small',
  );
  await expect
    .poll(() => world.lmx('status', 'api:claude'))
    .toMatchObject({ evidence: [{ rule: 'interrupt-hint' }] });
  const [{ argv }] = entries(world);
  expect([...argv.slice(0, 2), ...argv.slice(-2)]).toEqual(['--model', 'small', '--', prompt]);
  expect(argv.join(' ')).toContain('"mcp","--as","api:claude"');
  expect(argv[argv.indexOf('--session-id') + 1]).toBe(
    (await world.lmx('status', 'api:claude')).conversationId,
  );
  expect(JSON.stringify(await world.events())).not.toContain('long long');

  world.write('release');
  expect((await world.lmx('wait', 'api:claude', '--status', 'done')).terminal.agent).toBe('claude');
  expect(await codeOf(world.lmx('launch', 'api:x', '--agent', 'clod'))).toBe('bad_input');
});

test('users can add an agent, and put their rules before ours', async ({ world }) => {
  install(world, 'helper');
  const rules =
    "    status:\n      - { name: mine, status: error, region: screen, lines: 1, match: 'for shortcuts$' }\n";
  world.write(
    '.config/leasemux/leasemux.yaml',
    `agents:\n  claude:\n${rules}  pal:\n    command: helper\n    process: helper\n${rules}`,
  );
  await agentIn(world);
  await world.lmx('launch', 'api:pal', '--agent', 'pal');
  for (const [target, agent] of [
    ['api:shell', 'claude'],
    ['api:pal', 'pal'],
  ]) {
    await expect
      .poll(() => world.lmx('status', target))
      .toMatchObject({ agent, status: 'error', evidence: [{ rule: 'mine' }] });
  }
});

test('a custom agent gets its launch options, and one that takes no prompt is refused', async ({ world }) => {
  install(world, 'helper');
  world.write(
    '.config/leasemux/leasemux.yaml',
    `agents:
  pal: { command: helper, launch: { id: { args: ['--chat={{id}}'] } } }
  mute: { command: helper, accepts_prompt: false }`,
  );
  world.write('habits', '');
  await world.open();
  expect(await codeOf(world.lmx('launch', 'api:mute', '--agent', 'mute', '--prompt', 'Hi'))).toBe(
    'bad_input',
  );
  await world.lmx('launch', 'api:pal', '--agent', 'pal');
  const { conversationId } = await world.lmx('status', 'api:pal');
  await expect.poll(() => entries(world)).toContainEqual({ argv: [`--chat=${conversationId}`] });
});

test('each change notifies once among several watchers, and not for the pane in view', async ({ world }) => {
  const agent = await agentIn(world);
  await world.lmx('config', 'set', 'notify_command', 'cat >>notified');
  const { terminal: other } = await world.lmx('launch', 'api:other', '--', 'sh', '-c', 'read x; exit 3');
  const person = await world.attach(other.paneId);
  const watchers = [world.cli(['watch', '--json']), world.cli(['watch', '--json'])];
  const printed = () => watchers.map(({ output }) => output.stdout).join('');

  await world.lmx('send', 'api:other', '');
  await agent.send('DIALOG');
  await person.sees('leasemux: api:shell: claude waits for an answer');
  expect((await world.cli(['statusline'])).stdout).toBe('! 1  ✗ 1\n');
  await agent.send('--keys', 'Enter');
  await expect.poll(() => world.readFile('notified')).toContain('done');
  expect(
    world
      .readFile('notified')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).kind),
  ).toEqual(['blocked', 'done']);
  await expect.poll(() => printed().trim().split('\n')).toHaveLength(2);
});

test('in the TUI the person finds a dialog, answers it, and prompts all that are marked', async ({
  world,
}) => {
  const agent = await agentIn(world);
  const sink = await world.sink('api:sink');
  const tui = await world.openTui();
  await agent.send('DIALOG');
  await tui.sees(/Inbox \(1\).*! 1/);
  expect(tui.raw()).toContain('\x07');
  tui.press('Tab');
  await tui.sees(/❯ +! shell +blocked/);
  tui.press('a');
  await tui.sees('1. Yes');
  tui.press('Enter');
  await tui.sees(/✓ shell +done/);

  tui.press('Esc');
  await tui.stopsSeeing('Keys go to');
  tui.press(' ', 'j', ' ', 's', 'to all');
  await tui.sees('Send to 2 terminals');
  tui.press('Enter');
  await sink.gets('to all\r');
  await expect.poll(() => heard(world)).toEqual(['DIALOG', 'APPROVED', 'to all']);
});
