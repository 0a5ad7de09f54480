// A measurement for docs/shell-state.md.
import { expect } from 'vitest';
import { startShell } from '../test/support/saving-shell.js';
import { test } from '../test/support/world.js';
import { interleave, median } from './support/compare.js';
import { processorMs } from './support/processor-time.js';
import { reportTime } from './support/report.js';

const PROMPTS = 30;
const ROUNDS = 5;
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
  const processor = {};

  /** Milliseconds from one prompt to the next. It also notes the processor time, which a busy machine changes less. */
  const cost =
    (key, { name, pid }, lineFor) =>
    async () => {
      const lines = Array.from({ length: PROMPTS }, (_, index) => `${lineFor(index)}\n`).join('');
      const stamp = 'date +%s%N >>~/stamps\n';
      const before = processorMs(pid);
      world.write('stamps');
      await world.tmux('load-buffer', world.write('lines', stamp + lines + stamp));
      await world.tmux('paste-buffer', '-t', `${name}:`);
      const stamps = () => world.readFile('stamps');
      await expect.poll(stamps, { interval: 50, timeout: 120_000 }).toMatch(/^\d+\n\d+\n/);
      const [start, end] = stamps().split('\n').map(Number);
      // The first stamp is a command too.
      (processor[key] ??= []).push((processorMs(pid) - before) / (PROMPTS + 2));
      return (end - start) / 1e6 / (PROMPTS + 1);
    };

  const pid = await world.tmux('new', '-dP', '-F', '#{pane_pid}', '-s', 'bare', '-x', '200', 'env', shell);
  await expect.poll(() => world.tmux('capture-pane', '-pt', 'bare:')).toMatch(/\S/);
  const unsaved = await startShell(world, shell, 'unsaved', { saves: false });
  const saving = await startShell(world, shell, 'saving');
  const contenders = {
    bare: [{ name: 'bare', pid }, () => 'true'],
    unsaved: [unsaved, () => 'true'],
    unchanged: [saving, () => 'true'],
    changed: [saving, assignment],
  };
  const clock = await interleave(
    Object.fromEntries(Object.entries(contenders).map(([key, how]) => [key, cost(key, ...how)])),
    ROUNDS,
  );

  const report = (work, key, against, target) => {
    const added = median(processor[key]) - median(processor[against]);
    reportTime(
      `${name}: ${work}`,
      clock[key] - clock[against],
      target,
      `${added.toFixed(1)} ms of processor time`,
    );
  };
  report('hooks without saving', 'unsaved', 'bare');
  report('saving, after no change', 'unchanged', 'unsaved', shell === 'bash' ? { atMost: 3 } : {});
  report('saving, after a change', 'changed', 'unsaved');
});
