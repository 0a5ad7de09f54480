import { describe, expect } from 'vitest';
import { lastCommandOf, noteDeclaredCommands } from '../../src/core/terminals/shell/last-command.js';
import { startShell } from '../support/saving-shell.js';
import { testWith } from '../support/world.js';

describe.for(['bash', 'zsh', 'fish'])('%s', (shell) => {
  testWith(shell)('the last command keeps its status and duration until another ends', async ({ world }) => {
    world.write('.zshrc');
    const { pid, folders, enter } = await startShell(world, shell, 'first');
    const last = () => lastCommandOf({ pid: Number(pid), folders }, Number(pid));
    expect(last()).toBeUndefined();

    noteDeclaredCommands(folders, 1);
    await enter("sh -c 'sleep 0.2; exit 127'");
    const failed = last();
    expect(failed).toMatchObject({ number: 1, status: 127, isDeclared: true });
    expect(failed.durationMs).toBeGreaterThanOrEqual(199);
    expect(failed.durationMs).toBeLessThan(60_000);

    await enter('');
    expect(last()).toEqual(failed);
    await enter('true');
    expect(last()).toMatchObject({ number: 3, status: 0, isDeclared: false });
  });
});
