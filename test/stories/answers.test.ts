import { symlinkSync } from 'node:fs';
import { expect } from 'vitest';
import { connectAgent } from '../support/mcp.js';
import { codeOf, project, test } from '../support/world.js';

const answerTo = (prompt) => Array.from({ length: 2000 }, (_, line) => `${line} ${prompt}`).join('\n');

async function setUp(world, script = 'recording-agent') {
  symlinkSync(`${project}/test/support/${script}.js`, `${world.dir('lib')}/claude`);
  world.program('claude', `exec node ${world.path('lib/claude')} "$@"`);
  await world.open();
  const { call } = await world.authority();
  const status = (target) => call('status', { target });
  const reaches = (target, expected) =>
    expect.poll(() => status(target)).toMatchObject({ agent: 'claude', status: expected });
  async function ask(target, text) {
    await reaches(target, 'idle');
    await call('send', { target, text });
    await reaches(target, 'done');
  }
  return { call, status, reaches, ask };
}

const starts = (world) =>
  world
    .readFile('agent.log')
    .split('\n')
    .filter((line) => line.includes('argv'))
    .map((line) => JSON.parse(line).argv);

test('two agents in one directory each give their own whole answer, and keep it over a restore', async ({
  world,
}) => {
  world.write('.bashrc', "PS1='$ '\nexport CLAUDE_CONFIG_DIR=~/other\n");
  const { call, status, reaches, ask } = await setUp(world);
  expect(await codeOf(call('answer', { target: 'api:shell' }))).toBe('bad_input');
  await call('send', { target: 'api:shell', text: 'claude --model big first' });
  await world.lmx('launch', 'api:claude', '--agent', 'claude');
  await Promise.all([ask('api:shell', 'one'), ask('api:claude', 'two')]);

  expect((await world.cli(['answer', 'api:claude'])).stdout).toBe(`${answerTo('two')}\n`);
  expect(await call('answer', { target: 'api:shell', all: true, glance: true })).toMatchObject({
    answer: answerTo('one'),
    prompt: 'one',
    finished: true,
    source: 'transcript',
    messages: [{ role: 'user', text: 'one' }, { role: 'assistant' }],
  });
  expect((await call('read', { target: 'api:claude' })).note).toContain('alternate screen');
  const { conversationId, title } = await status('api:shell');
  expect(title).toBe('About one');

  await call('save', {});
  await world.killServer();
  await world.lmx('restore');
  await Promise.all([reaches('api:shell', 'done'), reaches('api:claude', 'idle')]);
  expect(starts(world)).toContainEqual(['--resume', conversationId, '--model', 'big']);
  expect((await call('answer', { target: 'api:shell' })).answer).toBe(answerTo('one'));
});

test('without a transcript, the answer is the screen, and a restore only types the command', async ({
  world,
}) => {
  const { call, ask } = await setUp(world, 'fake-agent');
  await call('send', { target: 'api:shell', text: 'claude --model big' });
  await ask('api:shell', 'one');
  expect(await call('answer', { target: 'api:shell' })).toMatchObject({
    answer: expect.stringContaining('● Finished.'),
    source: 'screen',
    note: expect.stringContaining('This is the screen'),
  });

  await call('save', {});
  await world.killServer();
  await world.lmx('restore');
  await world.screenShowing('api:shell', /\$ claude --model big$/);
  expect(starts(world)).toHaveLength(1);
});

test('an agent gets an answer in pages, with secrets masked, and only in its scope', async ({ world }) => {
  const { ask } = await setUp(world);
  world.write('api/token', 'made-up-value');
  world.write(
    'api/.leasemux.yaml',
    'profiles: { keyed: { env: { API_TOKEN: { from: file, ref: token } } } }',
  );
  await world.lmx('trust', 'api');
  await world.lmx('launch', 'api:claude', '--agent', 'claude', '--profile', 'keyed');
  await ask('api:claude', 'key ');

  const read = ({ client }, cursor) =>
    client.callTool({ name: 'sys_agent_answer', arguments: { address: 'api:claude', cursor } });
  const lead = await connectAgent(world, ['--scope', 'workspace'], { name: 'claude-code' });
  const pages = [];
  do {
    const { content, structuredContent } = await read(lead, pages.at(-1)?.cursor);
    expect(Buffer.byteLength(content[0].text)).toBeLessThanOrEqual(10_000);
    pages.push(structuredContent);
  } while (pages.at(-1).cursor);
  expect(pages.map(({ answer }) => answer).join('')).toBe(answerTo('key ***'));

  const outsider = await connectAgent(world, ['--scope', 'own']);
  expect((await read(outsider)).structuredContent.code).toBe('not_allowed');
});
