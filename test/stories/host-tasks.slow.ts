// A day's work on another machine: failures, prompts, approvals and landings.
import { expect } from 'vitest';
import { openWithAgent } from '../support/confined-agent.js';
import { repository } from '../support/landing.js';
import { agentIn, target } from '../support/prompted-agent.js';
import { webServer } from '../support/servers.js';
import { SSHD, startSshd } from '../support/sshd.js';
import { codeOf, testWith } from '../support/world.js';

async function withHost(world) {
  const box = await (await startSshd(world))('box');
  return { box, remote: (...args) => world.lmx('--host', 'box', ...args) };
}

testWith(SSHD)('check, land and discard work on a host', async ({ world }) => {
  const { box, remote } = await withHost(world);
  const api = await repository(box);
  await api.add('good', { a: 'fixed\n' });
  await api.add('broken', { bad: 'wrong\n' });
  expect(await remote('check', 'api-good')).toMatchObject({ state: 'passed' });
  expect(await codeOf(remote('land', 'api-broken', '--yes'))).toBe('check_failed');
  expect(await api.main()).toBe(api.first);

  expect(await remote('land', 'api-good', '--yes')).toMatchObject({ outcome: 'landed', removed: true });
  expect(box.readFile('api/a')).toBe('fixed\n');
  await remote('discard', 'api-broken', '--yes');
  expect(api.exists('api-broken')).toBe(false);
  await remote('discard', '--undo', 'broken');
  expect(box.readFile('api-broken/bad')).toBe('wrong\n');
});

testWith(SSHD)('prompt and events work on a host', async ({ world }) => {
  const { box, remote } = await withHost(world);
  const agent = await agentIn(box);
  expect(await remote('prompt', target, 'from afar')).toMatchObject({ status: 'done' });
  expect(agent.heard()).toEqual(['from afar']);
  expect((await remote('events')).events).toContainEqual(
    expect.objectContaining({ terminal: target, status: 'done' }),
  );
});

testWith(SSHD)("a command that fails on a host is in the TUI's Inbox", async ({ world }) => {
  const { box, remote } = await withHost(world);
  await box.open();
  const tui = await world.openTui();
  await remote('send', target, 'sleep 2.3; echo "no cart"; (exit 7)');
  await tui.sees(/shell +failed \(7\)/);
  tui.press('3');
  await tui.sees(/box\/api:shell +failed \(7\) +no cart/);
});

testWith(SSHD, 'bwrap')("the TUI's Inbox answers a request from a sandbox on a host", async ({ world }) => {
  const { box } = await withHost(world);
  const { address } = await webServer('127.0.0.2');
  const { call, agentAt } = await openWithAgent(box);
  await call('launch', { target: 'api:claude', agent: 'claude', unattended: true });
  await call('wait', { target: 'api:claude', status: 'idle' });
  const tui = await world.openTui();
  tui.press('3');
  const output = agentAt('api:claude').run(`curl -sS ${address}`);
  await tui.sees(/❯ \? box\/api:claude +approval/);
  tui.press('a');
  await tui.sees('y once · A always · n deny');
  tui.press('y');
  expect(await output).toBe('hello');
});
