import { spawn } from 'node:child_process';
import { readdirSync, truncateSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { describe, expect } from 'vitest';
import { limits } from '../../src/core/limits.js';
import { encode, parseHostMessage } from '../../src/core/operations/remote/protocol.js';
import { Store } from '../../src/core/store/store.js';
import { testWith } from '../support/world.js';
import { capped, cli, MiB, refusal } from './capped.js';

const test = testWith('prlimit');

/** A capped server on stdio. `answerIn` gives a line's id and answer. */
function converse(world, args, answerIn) {
  const [program, ...rest] = [...capped(60), ...args];
  const child = spawn(program, rest, { env: world.env, cwd: world.dir('api') });
  world.cleanups.push(() => child.kill('SIGKILL'));
  const waiting = new Map();
  const died = new Promise((resolve) =>
    child.on('close', (status, signal) => resolve({ died: signal ?? status })),
  );
  child.stdin.on('error', () => {});
  createInterface({ input: child.stdout }).on('line', (line) => {
    const [id, answer] = answerIn(line);
    waiting.get(id)?.(answer);
  });
  const answerTo = (id) => Promise.race([died, new Promise((resolve) => waiting.set(id, resolve))]);
  let lastId = 0;
  const ask = (lineFor) => {
    child.stdin.write(lineFor(++lastId));
    return answerTo(lastId);
  };
  /** A call in which FILLER stands for more text than the server has memory for. */
  const flood = async (lineFor) => {
    const [start, end] = lineFor(++lastId).split('FILLER');
    const [answer, filler] = [answerTo(lastId), Buffer.alloc(MiB, 'x')];
    child.stdin.write(start);
    for (let sent = 0; sent < 600; sent++) await new Promise((done) => child.stdin.write(filler, done));
    child.stdin.write(end);
    return answer;
  };
  return { ask, flood };
}

function throughServe(world) {
  const { ask, flood } = converse(world, ['serve'], (line) => {
    const { id, result, error } = parseHostMessage(line);
    return [id, result ?? { error }];
  });
  const lineFor = (name, input) => (id) => encode({ id, request: { name, input, actor: 'lead' } });
  return {
    call: (name, input) => ask(lineFor(name, input)),
    flood: (name, input) => flood(lineFor(name, input)),
  };
}

function throughMcp(world, args = []) {
  const { ask, flood } = converse(world, ['mcp', '--as', 'lead', '--scope', 'workspace', ...args], (line) => {
    const { id, result, error } = JSON.parse(line);
    const content = result?.structuredContent;
    return [
      id,
      error ? { error } : result.isError ? { error: { ...content, message: content.error } } : content,
    ];
  });
  const lineFor =
    (name, { target, ...input }) =>
    (id) => {
      const params = { name: `sys_terminal_${name}`, arguments: { address: target, ...input } };
      // The SDK's client, too, puts the id last.
      return `${JSON.stringify({ method: 'tools/call', params, jsonrpc: '2.0', id })}\n`;
    };
  return {
    call: (name, input) => ask(lineFor(name, input)),
    flood: (name, input) => flood(lineFor(name, input)),
  };
}

/** Later input proves that what was refused is not merely slow. */
async function expectUntouched(world, sink) {
  await world.as('lead')('send', sink.address, 'next');
  await sink.gets('next\r');
  expect(await world.tmux('list-buffers')).toBe('');
}

test('the CLI refuses too much text, too many keys and too long a name or argument', async ({ world }) => {
  await world.open();
  const sink = await world.sink('api:sink');
  const send = ['send', 'api:sink'];
  expect(await cli(world, [...send, '--stdin'], { input: 'x'.repeat(limits.sendBytes + 1) })).toMatchObject(
    refusal('too_large', '8 MiB'),
  );
  const endless = await world.start([
    'sh',
    '-c',
    'yes | "$@"',
    'sh',
    ...capped(5),
    '--json',
    ...send,
    '--stdin',
  ]);
  expect(JSON.parse(endless.stdout)).toMatchObject(refusal('too_large', '8 MiB'));
  expect(await cli(world, [...send, '--keys', 'a '.repeat(257)])).toMatchObject(refusal('too_large', '256'));
  const long = 'x'.repeat(limits.nameBytes + 1);
  for (const args of [
    ['send', long, 'a'],
    [...send, 'a', '--operation-id', long],
  ])
    expect(await cli(world, args)).toMatchObject(refusal('too_large', '4 KiB'));
  await expectUntouched(world, sink);
});

describe.for([
  ['lmx serve', throughServe],
  ['MCP', throughMcp],
])('through %s', ([, connect]) => {
  test('too much text is refused, and the server goes on', async ({ world }) => {
    await world.open();
    const sink = await world.sink('api:sink');
    const { call } = connect(world);
    const target = 'api:sink';
    for (const [name, input, limit] of [
      ['send', { target, text: `${'é'.repeat(limits.sendBytes / 2)}x` }, '8 MiB'],
      ['send', { target, keys: 'a '.repeat(257) }, '256'],
      ['send', { target, keys: 'a '.repeat(4 * MiB) }, '4 KiB'],
      ['send', { target: 'x'.repeat(8 * MiB), text: 'a' }, '4 KiB'],
      ['run', { target: 'api:shell', command: `: ${'x'.repeat(limits.commandBytes)}` }, '1 MiB'],
    ])
      expect(await call(name, input)).toMatchObject(refusal('too_large', limit));
    await expectUntouched(world, sink);
    expect(JSON.stringify(await world.events()).length).toBeLessThan(10_000);
  });

  test('a message larger than the memory is refused, and the most that is allowed arrives', async ({
    world,
  }) => {
    await world.open();
    const sink = await world.sink('api:sink');
    const { call, flood } = connect(world);
    expect(await flood('send', { target: 'api:sink', text: 'FILLER' })).toMatchObject(
      refusal('too_large', '32 MiB'),
    );
    // JSON doubles each of these.
    const text = '"'.repeat(limits.sendBytes);
    expect(await call('send', { target: 'api:sink', text, keys: '' })).toMatchObject({ outcome: 'typed' });
    await expect.poll(() => sink.received().length).toBe(text.length);
  });

  test('calls past the 128 that wait are refused, and the others are answered', async ({ world }) => {
    await world.open();
    const { call } = connect(world);
    const wait = () => call('wait', { target: 'api:shell', match: 'never' });
    const waiting = Array.from({ length: limits.pendingOperations }, wait);
    for (const answer of await Promise.all(Array.from({ length: 500 }, wait)))
      expect(answer).toMatchObject(refusal('operation_capacity', '128'));
    await world.lmx('send', 'api:shell', 'echo ne""ver');
    for (const answer of await Promise.all(waiting)) expect(answer).toMatchObject({ reason: 'matched' });
  });

  test('a flood of output is cut to one reply, which can be paged', async ({ world }) => {
    await world.open();
    const { call } = connect(world);
    const { output, truncated, cursor } = await call('run', { target: 'api:shell', command: 'seq 3000000' });
    expect({ truncated, end: output.slice(-8) }).toEqual({ truncated: true, end: '3000000\n' });
    const page = await call('read', { target: 'api:shell', cursor });
    for (const text of [output, page.text ?? page.screen])
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(limits.replyBytes);
  });
});

test("an agent's 65th terminal is refused on every surface, and nothing is started", async ({ world }) => {
  await world.open();
  const { call } = throughServe(world);
  const launches = Array.from({ length: limits.terminalsPerAgent + 4 }, (_, index) => `api:t${index}`);
  const answers = [];
  // The last eight race for the last four places.
  for (const batch of [...launches.slice(0, -8).map((one) => [one]), launches.slice(-8)])
    answers.push(...(await Promise.all(batch.map((target) => call('launch', { target, program: ['cat'] })))));
  const full = refusal('operation_capacity', '64');
  expect(answers.filter(({ error }) => error)).toMatchObject([full, full, full, full]);
  expect(await cli(world, ['--as', 'lead', 'launch', 'api:more', '--', 'cat'])).toMatchObject(full);
  expect(await throughMcp(world).call('launch', { terminal: 'bash', session: 'more' })).toMatchObject(full);
  expect((await world.tmux('list-panes', '-a')).split('\n')).toHaveLength(limits.terminalsPerAgent + 1);
});

test('an argument that no program could take starts nothing', async ({ world }) => {
  await world.open();
  const folders = () =>
    readdirSync(world.state, { recursive: true }).filter((name) => /^terminals\/[^/]+$/.test(name));
  const before = folders();
  const launch = { target: 'api:big', program: ['echo', 'x'.repeat(128 * 1024)] };
  expect(await throughServe(world).call('launch', launch)).toMatchObject(refusal('too_large', '128 KiB'));
  expect((await world.tmux('list-panes', '-a')).split('\n')).toHaveLength(1);
  expect(folders()).toEqual(before);
});

const many = (count, item) => Array.from({ length: count }, (_, index) => item(index));
const levels = (item) => many(30, (at) => `x-${at + 1}: &a${at + 1} ${item(`*a${at}`)}`).join('\n');

const projectFiles = {
  'one byte too long': [`#${'x'.repeat(limits.configFileBytes)}`, '1 MiB'],
  '257 panes': [`windows: [{ panes: [${many(257, () => 'ls')}] }]`, '256'],
  '40,000 panes': [`windows: [{ panes: [${many(40_000, () => 'ls')}] }]`, '256'],
  'half a million values': [`x-a: [${'a,'.repeat(500_000)}]`, '100000'],
  '90,000 keys': [many(90_000, (at) => `x-${at}:`).join('\n'), '100000'],
  '257 panes after a million blank lines': [
    `${'\n'.repeat(1_000_000)}windows: [${many(257, () => '{}')}]`,
    '256',
  ],
  'aliases of aliases': [`x-0: &a0 [x]\n${levels((alias) => `[${alias}, ${alias}]`)}`, 'aliases'],
  'merges of merges': [`x-0: &a0 { k: v }\n${levels((alias) => `{ <<: [${alias}, ${alias}] }`)}`, 'aliases'],
  'an alias of itself': ['x-a: &a { <<: *a }', 'aliases'],
  'a long text, aliased': [
    `x-a: &a ${'x'.repeat(900_000)}\nworktree: { setup: [${many(900, () => '*a')}] }`,
    'aliases',
  ],
  'commands that every pane inherits': [
    `windows: [{ shell_command_before: [${many(40_000, () => 'a')}], panes: [${many(256, () => 'ls')}] }]`,
    '4 MiB',
  ],
  'deep brackets': ['['.repeat(1_000_000), 'nesting'],
  'deep brackets among quoted ones': ['["]",'.repeat(200_000), 'nesting'],
  'deep keys': ['a: '.repeat(300_000), 'nesting'],
  'deep lists': ['- '.repeat(500_000), 'nesting'],
};

test.for(Object.keys(projectFiles))('a project file with %s opens nothing', async (kind, { world }) => {
  const [content, limit] = projectFiles[kind];
  world.write('api/.leasemux.yaml', content);
  expect(await cli(world, ['open', world.path('api')])).toMatchObject(refusal('too_large', limit));
  expect(await world.sessions()).toEqual([]);
});

test('a huge file is not read, by any surface and under any name', async ({ world }) => {
  const huge = (path) => truncateSync(world.write(path), 4096 * MiB) ?? world.path(path);
  const tooLarge = refusal('too_large', '1 MiB');
  expect(await cli(world, ['open', world.dir('web'), '--layout', huge('layout.yaml')])).toMatchObject(
    tooLarge,
  );
  huge('api/.leasemux.yaml');
  expect(await throughServe(world).call('open', { dir: world.path('api') })).toMatchObject(tooLarge);
  expect(await throughMcp(world).call('launch', { terminal: 'bash', session: 'a' })).toMatchObject(tooLarge);
  huge('.config/leasemux/config.json');
  expect(await cli(world, ['config', 'ls'])).toMatchObject(tooLarge);
  expect(await world.sessions()).toEqual([]);
});

test('a full journal drops its oldest event for a new one, and can be printed', async ({ world }) => {
  const store = new Store(world.state, world.socket);
  store.run(
    `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
     INSERT INTO events (server, time, actor, action, terminal, outcome, extras)
     SELECT ?, i, 'lead', 'send', 'api:shell', 'submitted', '{}' FROM n`,
    limits.journalEvents,
    world.socket,
  );
  store.close();
  await cli(world, ['config', 'set', 'bell', 'off']);
  const { events } = await cli(world, ['log']);
  expect([events.length, events[0].id, events.at(-1).action]).toEqual([
    limits.journalEvents,
    2,
    'config.set',
  ]);
});
