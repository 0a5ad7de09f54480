import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { test, testWith } from '../support/world.js';

const shells = {
  bash: ['.bashrc', `PS1='ready> '; eval "$(lmx completion bash)"`],
  zsh: ['.zshrc', "PS1='ready> '; source <(lmx completion zsh)"],
  fish: [
    '.config/fish/config.fish',
    "function fish_prompt; echo 'ready> '; end; set fish_autosuggestion_enabled 0; lmx completion fish | source",
  ],
};

for (const [shell, rcFile] of Object.entries(shells)) {
  testWith(shell)(
    `Tab in ${shell} completes commands, flags, live targets and folders`,
    async ({ world }) => {
      await world.open();
      await world.tmux('new-session', '-d', '-s', 'odd `touch ran`', 'cat');
      world.dir('website');
      world.write(...rcFile);
      const terminal = world.inTerminal([shell]);
      await terminal.sees('ready>');
      for (const [typed, completed] of [
        ['lmx lease acq', 'lmx lease acquire'],
        ['lmx send --no-', 'lmx send --no-enter'],
        ['lmx --json read api:s', 'lmx --json read api:shell'],
        ['lmx attach odd\\ ', /lmx attach odd\\ \\?`touch\\ ran\\?`/],
        ['lmx launch api:x --profile read-', 'lmx launch api:x --profile read-only'],
        ['lmx open webs', 'lmx open website/'],
      ]) {
        terminal.press('\x15', typed, 'Tab');
        await terminal.sees(completed);
      }
      expect(existsSync(world.path('ran'))).toBe(false);
    },
  );
}

test('candidates follow the place in the command, and the server that it names', async ({ world }) => {
  await world.open();
  const offered = async (...words) =>
    (await world.cli(['complete', '--', ...words])).stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => line.split('\t')[0]);
  expect(await offered('comp')).toEqual(['completion']);
  expect(await offered('completion', '')).toEqual(['bash', 'zsh', 'fish']);
  expect(await offered('--as', 'kill', 'read', '')).toEqual(['api', 'api:shell']);
  expect(await offered('--socket', `${world.root}/other`, 'read', '')).toEqual([]);
  expect(await offered('send', 'api', '')).toEqual([]);
  expect((await world.cli(['complete', '--', 'read', ':'], { cwd: world.dir('api/src') })).stdout).toMatch(
    /^:shell\t/,
  );
  expect(await offered('config', 'set', 'keys.sen')).toEqual(['keys.send']);
  expect(await offered('signal', 'api', 'I')).toEqual(['INT']);
  expect(await offered('launch', 'api:x', '--agent', 'co')).toEqual(['codex', 'copilot', 'continue']);
  expect(await offered('config', 'set', 'take')).toEqual(['takeover_key']);
});
