import { expect } from 'vitest';
import { reviewedRepository, startAgent } from '../support/reviewed.js';
import { test } from '../support/world.js';

test('a review in the TUI: comment, quit, send, edit, and see what has changed since', async ({ world }) => {
  const { call, edit, write } = await reviewedRepository(world);
  await call('worktree.add', { branch: 'fix' });
  const heard = await startAgent(world, call, 'api-fix:claude');
  edit('api-fix/a.txt', 'line 3', 'line three');
  write('api-fix', { "it's $(odd)": 'first\x1b]0;title\x07\nsecond\n' });
  world.program('editor', 'echo "$*" >~/edited; echo third >>"$2"');
  async function openViewer() {
    const tui = await world.openTui({ columns: 80, rows: 24, env: { EDITOR: 'editor' } });
    tui.press('D');
    await tui.sees(/fix since main · 2 files \+3 −1[^]*❯ +3 − line 3/);
    return tui;
  }

  const first = await openViewer();
  first.press('n', 'c');
  await first.sees("Comment on it's $(odd):1");
  first.paste('Take the escape out.');
  first.press('Enter');
  await first.sees(/first␛]0;title␇.*\n.*you ┃ Take the escape out\./);
  expect(first.raw()).not.toContain('\x1b]0;title');
  first.press('\x03');
  await first.exited();

  const second = await openViewer();
  await second.sees('S send 1');
  second.press('S');
  await second.sees(/Sent 1 comment to api-fix:claude\.[^]*r since review/);
  expect(heard()).toEqual([expect.stringMatching(/it's \$\(odd\):1\n> first.*\nTake the escape out\./)]);

  second.press('n', 'j', 'e');
  await second.sees(/3 \+ third[^]*r since review/);
  expect(world.readFile('edited')).toBe(`+2 ${world.path("api-fix/it's $(odd)")}\n`);
  second.press('r');
  await second.sees(/fix since your review · 1 file \+1 [^]*3 \+ third/);
  second.press('m');
  await second.sees('No changes since your review.');

  second.press('Esc', ']');
  await second.sees(/\[Diff\][^]*A it's \$\(odd\) +\+3/);
});
