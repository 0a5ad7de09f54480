import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { testWith } from '../support/world.js';

const commands = {
  bash: 'kept=visible-$((6 * 7)); read -rs -p "Password: " p',
  zsh: "kept=visible-$((6 * 7)); read -rs 'p?Password: '",
  fish: "set -g kept visible-(math 6 x 7); read -g -s -P 'Password: ' p",
};

for (const [shell, command] of Object.entries(commands)) {
  testWith(shell)(`a password that ${shell} itself reads stays out of its saved state`, async ({ world }) => {
    world.write('.zshrc');
    await world.open();
    const [lmx, target] = [await world.authority(), 'api:asks'];
    const { terminal } = await lmx.call('launch', { target, program: [shell] });
    await lmx.call('run', { target, command, timeout: '100ms' });
    await expect.poll(() => world.tmux('capture-pane', '-p', '-t', terminal.paneId)).toMatch(/^Password:/m);
    await world.tmux('send-keys', '-t', terminal.paneId, 'hunter2', 'Enter');
    await lmx.call('wait', { target, exit: true });
    expect((await lmx.call('run', { target, command: 'test $p = "hunter"2' })).exitCode).toBe(0);

    const saved = readdirSync(world.state, { recursive: true })
      .filter((path) => /saved\.\d$/.test(path))
      .map((path) => readFileSync(join(world.state, path), 'utf8'))
      .join();
    expect(saved).toContain('visible-42');
    expect(saved).not.toContain('hunter2');
  });
}
