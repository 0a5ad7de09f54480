import { expect } from 'vitest';
import { test } from '../support/world.js';

// Like a chat program, it takes an Enter within 120 ms of reading a paste for part of the paste.
const chat = `
let pastedAt = 0;
process.stdin.setRawMode(true).on('data', (data) => {
  if (String(data).includes('quit')) process.exit();
  if (String(data) === '\\r') console.log(Date.now() - pastedAt > 120 ? 'TAKEN' : 'LINE BREAK');
  pastedAt = Date.now();
});
console.log('ready');
Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000);
`;

test('Enter waits for a program without rules to read the paste, and never follows it out', async ({
  world,
}) => {
  await world.open();
  const lmx = await world.authority();
  const send = async (text) => (await lmx.call('send', { target: 'api:shell', text })).outcome;
  await send(`node ${world.write('chat.cjs', chat)}; echo left-$?; read line; echo "read [$line]"`);
  await lmx.call('wait', { target: 'api:shell', match: 'ready' });

  expect(await send('hello')).toBe('submitted');
  expect(await world.screenShowing('api:shell', /TAKEN|LINE BREAK/)).toContain('TAKEN');

  expect(await send('quit')).toBe('typed');
  await world.screenShowing('api:shell', 'left-0');
  await send('mine');
  await world.screenShowing('api:shell', 'read [mine]');
});
