// The limits on what agents produce, and on what you review: transcripts, diffs, searches and proxy requests.
import { appendFileSync, readdirSync, truncateSync } from 'node:fs';
import { expect } from 'vitest';
import { limits } from '../../src/core/limits.js';
import { repository } from '../support/landing.js';
import { processesOf } from '../support/leftovers.js';
import { agentIn, target } from '../support/prompted-agent.js';
import { webServer } from '../support/servers.js';
import { testWith } from '../support/world.js';
import { cli, MiB, refusal } from './capped.js';

const test = testWith('prlimit');

test('a transcript that ends in one endless line falls back to the screen', async ({ world }) => {
  const agent = await agentIn(world);
  await agent.call('prompt', { target, text: 'first' });
  expect(await cli(world, ['answer', target])).toMatchObject({ answer: 're: first', source: 'transcript' });
  const folder = world.path('.claude/projects/p');
  const path = `${folder}/${readdirSync(folder)[0]}`;
  appendFileSync(path, '{"type":"user","message":"');
  truncateSync(path, 4096 * MiB);
  expect(await cli(world, ['answer', target])).toMatchObject({ source: 'screen' });
});

test('a huge file is listed without its text, and a huge comment is refused', async ({ world }) => {
  const { add } = await repository(world);
  await add('fix', { small: 'kept\n' });
  world.write('api-fix/huge', 'line\n'.repeat(limits.diffBytes));
  expect(await cli(world, ['diff', 'api-fix'])).toMatchObject({
    files: [{ path: 'huge', omitted: true }, { path: 'small' }],
    patch: expect.stringContaining('+kept'),
    truncated: true,
  });
  const comment = ['review', 'comment', 'small', '1', 'x'.repeat(limits.commentBytes + 1)];
  expect(await cli(world, [...comment, '--workspace', 'api-fix'])).toMatchObject(
    refusal('too_large', '64 KiB'),
  );
});

test('a search stops at its limit, and at a pattern that backtracks', async ({ world }) => {
  await world.open();
  await world.lmx('run', 'api:shell', `yes ${'a'.repeat(60)}! | head -1500`);
  const { matches, truncated } = await cli(world, ['search', 'aaa']);
  expect([matches.length, truncated]).toEqual([limits.searchMatches, true]);
  expect(await cli(world, ['search', '--regex', '^(a+)+$'])).toMatchObject(
    refusal('bad_input', 'expression'),
  );
});

test('a host list that is too long is refused', async ({ world }) => {
  const allow = Array.from({ length: limits.hostEntries + 1 }, (_, index) => `h${index}.test`);
  world.write(
    '.config/leasemux/leasemux.yaml',
    JSON.stringify({ profiles: { boxed: { network: { allow } } } }),
  );
  expect(await cli(world, ['profile', 'explain', 'boxed'])).toHaveProperty(
    'error.message',
    expect.stringContaining('1000 hosts'),
  );
});

const FLOOD = `
const { connect } = require('node:net');
const { port } = new URL(process.env.http_proxy);
const open = () => connect(port, '127.0.0.1').on('error', () => {});
const endless = open();
const filler = Buffer.alloc(1 << 20, 'x');
const pump = (error) => error || endless.write(filler, pump);
endless.resume().write('GET http://a.test/ HTTP/1.1\\r\\nLong: ', pump);
endless.on('close', () => {
  let closed = 0;
  for (let count = 0; count < ${limits.proxyConnections + 100}; count++)
    open().resume().on('close', () => ++closed === 100 && process.exit(console.log('both were refused')));
});`;

testWith('bwrap')(
  'the proxy refuses endless headers and too many connections, and goes on',
  async ({ world }) => {
    const { address } = await webServer('127.0.0.2');
    const boxed = { sandbox: 'workspace-write', network: { allow: [address] } };
    world.write('.config/leasemux/leasemux.yaml', JSON.stringify({ profiles: { boxed } }));
    world.write('api/flood.cjs', FLOOD);
    await world.open();
    await world.lmx('launch', 'api:box', '--profile', 'boxed');
    const run = async (command) => (await world.lmx('run', 'api:box', command)).output.trim();
    expect(await run('node flood.cjs')).toBe('both were refused');
    await expect.poll(() => run(`curl -s ${address}`)).toBe('hello');
    const { pid } = processesOf(world).find(({ name }) => name === 'lmx-sidecar');
    const [, peakKiB] = /VmHWM:\s+(\d+)/.exec(world.readFile(`/proc/${pid}/status`));
    expect(peakKiB * 1024).toBeLessThan(192 * MiB);
  },
);
