import { expect } from 'vitest';
import { openWithAgent } from '../support/confined-agent.js';
import { webServer } from '../support/servers.js';
import { testWith } from '../support/world.js';

testWith('bwrap')(
  'n starts an unattended agent, and the Inbox answers its requests for a host',
  async ({ world }) => {
    const [wanted, refused] = [await webServer('127.0.0.2'), await webServer('127.0.0.2')];
    const { call, agentAt } = await openWithAgent(world);
    const tui = await world.openTui();
    tui.press('n', 'Tab');
    await tui.sees(/Run .* claude/);
    tui.press('c', 'Up', 'Up', 'y', 'Enter');
    await tui.sees(/❯ +○ claude +idle.* sandboxed/);
    await call('wait', { target: 'api:claude', status: 'idle' });

    const agent = agentAt('api:claude');
    async function answered({ address }, key) {
      const output = agent.run(`curl -sS ${address}`);
      await tui.sees(new RegExp(`❯ \\? api:claude +approval +api:claude wants ${address}`));
      tui.press('a');
      await tui.sees(/Always allows this host[^]*y once · A always · n deny/);
      tui.press(key);
      return output;
    }
    tui.press('3');
    for (const key of ['y', 'A']) expect(await answered(wanted, key)).toBe('hello');
    expect(await agent.run(`curl -sS ${wanted.address}`)).toBe('hello');
    expect(await answered(refused, 'n')).toContain('leasemux refused');
    await tui.sees(new RegExp(`Denied: .*${refused.address}`));
    expect(refused.requests).toEqual([]);
  },
);
