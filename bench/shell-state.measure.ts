// A measurement for docs/shell-state.md.
import { expect } from 'vitest';
import { startShell } from '../test/support/saving-shell.js';
import { test } from '../test/support/world.js';
import { processorMs } from './support/processor-time.js';
import { reportTime } from './support/report.js';

const PROMPTS = 100;
const completion = process.env.BASH_COMPLETION_FILE ?? '/usr/share/bash-completion/bash_completion';
const setups = [
  ['bash', 'bash', '.bashrc', ''],
  ['bash, completion', 'bash', '.bashrc', `. ${completion}`],
  ['bash, with git', 'bash', '.bashrc', `. ${completion}; . /usr/share/bash-completion/completions/git`],
  ['bash, a prompt hook', 'bash', '.bashrc', `. ${completion}; PROMPT_COMMAND='history -a'`],
  ['zsh', 'zsh', '.zshrc', ''],
  ['zsh, compinit', 'zsh', '.zshrc', 'autoload -Uz compinit; compinit -u'],
  ['fish', 'fish', '.config/fish/config.fish', ''],
];

test.for(setups)('%s', async ([name, shell, rcFile, rc], { world }) => {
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
    const stamps = () => world.readFile('stamps');
    await expect.poll(stamps, { interval: 200, timeout: 120_000 }).toMatch(/^\d+\n\d+\n/);
    const [start, end] = stamps().split('\n').map(Number);
    return [(end - start) / 1e6 / PROMPTS, (processorMs(pid) - before) / PROMPTS];
  }

  const plain = await startShell(world, shell, 'plain', { saves: false });
  const saving = await startShell(world, shell, 'saving');
  await saving.enter('true');
  for (const [change, lineFor, target] of [
    ['no change', () => 'true', shell === 'bash' ? { atMost: 3 } : {}],
    ['a change', assignment, {}],
  ]) {
    const [without, added] = [await cost(plain, lineFor), await cost(saving, lineFor)];
    const [clock, processor] = added.map((value, index) => value - without[index]);
    reportTime(`added to a prompt: ${name}, ${change}`, clock, target, `${processor.toFixed(1)} ms of processor time`);
  }
});
