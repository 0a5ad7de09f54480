// A measurement for docs/shell-state.md.
import { expect } from 'vitest';
import { startShell } from '../test/support/saving-shell.js';
import { test } from '../test/support/world.js';
import { processorMs } from './support/processor-time.js';

const PROMPTS = 100;
const completion = process.env.BASH_COMPLETION_FILE ?? '/usr/share/bash-completion/bash_completion';
const setups = [
  ['bash', '.bashrc', ''],
  ['bash', '.bashrc', `. ${completion}`],
  ['bash', '.bashrc', `. ${completion}; . /usr/share/bash-completion/completions/git`],
  ['zsh', '.zshrc', ''],
  ['zsh', '.zshrc', 'autoload -Uz compinit; compinit -u'],
  ['fish', '.config/fish/config.fish', ''],
];

test.for(setups)('%s %s %s', async ([shell, rcFile, rc], { world }) => {
  world.write(rcFile, `${rc}\n`);
  const assignment = (index) => (shell === 'fish' ? `set n ${index}` : `n=${index}`);

  /** Milliseconds for each prompt: on the clock, and of processor time, which a busy machine changes less. */
  async function cost({ name, pid }, lineFor) {
    const lines = Array.from({ length: PROMPTS }, (_, index) => `${lineFor(index)}\n`).join('');
    const stamp = 'date +%s%N >>~/stamps\n';
    const before = processorMs(pid);
    world.write('stamps');
    await world.tmux('load-buffer', world.write('lines', stamp + lines + stamp));
    await world.tmux('paste-buffer', '-t', `${name}:`);
    await expect.poll(() => world.readFile('stamps'), { interval: 200 }).toMatch(/^\d+\n\d+\n/);
    const [start, end] = world.readFile('stamps').split('\n').map(Number);
    return [(end - start) / 1e6 / PROMPTS, (processorMs(pid) - before) / PROMPTS];
  }

  const plain = await startShell(world, shell, 'plain', { saves: false });
  const saving = await startShell(world, shell, 'saving');
  const [without, added] = [await cost(plain, assignment), await cost(saving, assignment)];
  const [clock, processor] = added.map((value, index) => (value - without[index]).toFixed(1));
  console.log(`${shell} [${rc}] added ${clock} ms on the clock, ${processor} ms of processor time`);
});
