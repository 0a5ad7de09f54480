import { expect } from 'vitest';
import { failureOf, lmxArgv, test } from '../support/world.js';

const mouse = (button, column, row) => `\x1b[<${button};${column};${row}M\x1b[<${button};${column};${row}m`;
const clipboardOf = ({ raw }) =>
  Buffer.from(/\x1b\]52;\w*;([\w+/=]+)/.exec(raw())?.[1] ?? '', 'base64').toString();

test('a popup switches the client that opened it, also to a stopped workspace, and exits', async ({
  world,
}) => {
  await world.open('web');
  await world.killServer();
  const { terminals } = await world.open('api');
  const [person, other] = [await world.attach(terminals[0].paneId), await world.attach(terminals[0].paneId)];
  const command = `lmx --popup; echo $? >>${world.path('statuses')}`;
  await world.tmux('bind', 'P', 'display-popup', '-E', '-w', '90%', '-h', '90%', command);

  person.press('prefix', 'P');
  await person.sees('Switch to:');
  other.press('echo later', 'Enter');
  await other.sees(/^later/m);
  person.press('zzz', 'Enter');
  await person.sees(/✗.*zzz/);
  person.press('\x15', 'web', 'Enter');
  await person.sees('[web]');
  await expect.poll(() => world.readFile('statuses')).toBe('0\n');
  expect(other.screen()).toContain('[api]');
});

test('outside tmux the popup attaches, and exits after the detach', async ({ world }) => {
  await world.open();
  await world.tmux('set', '-g', 'assume-paste-time', '0');
  const popup = world.inTerminal([...lmxArgv, '--popup']);
  await popup.sees('▾ api');
  popup.press('Enter');
  await popup.sees('[api]');
  expect(popup.emulator.modes.mouseTrackingMode).toBe('none');
  popup.press('prefix', 'd');
  expect(await popup.exited()).toBe(0);
});

test('config sets, checks and unsets keys, and a mistake in the file stops nothing', async ({ world }) => {
  const refusal = (...args) => failureOf(world.lmx('config', 'set', ...args));
  expect((await refusal('keys.sned', 'S')).message).toContain('Did you mean send?');
  expect((await refusal('keys.send', 'd')).message).toContain('both kill and send');
  await world.lmx('config', 'set', 'keys.send', 'S,f5');
  await world.lmx('config', 'set', 'keys.take', 'T');
  await world.lmx('config', 'unset', 'keys.take');
  expect(JSON.parse(world.readFile('.config/leasemux/config.json'))).toEqual({ keys: { send: ['S', 'f5'] } });
  await (await world.openTui()).sees('S send');

  world.write('.config/leasemux/config.json', '{"keys": {"send": "entr"}, "mouse": false}');
  await world.open();
  const tui = await world.openTui();
  await tui.sees(/default keys.*Did you mean enter\?[^]* s send/);
  expect(tui.emulator.modes.mouseTrackingMode).toBe('none');
});

test('the mouse selects and scrolls, the preview copies, and the pane is left alone', async ({ world }) => {
  await world.open();
  const { terminal } = await world.lmx('launch', 'api:log', '--', 'sh', '-c', 'seq -f line%g 200; exec cat');
  const tui = await world.openTui();
  await tui.sees(/log +running/);
  tui.press(mouse(0, 8, 5));
  await tui.sees('line200');
  tui.press(mouse(64, 80, 5), 'K');
  await tui.sees('16 lines back');
  tui.press('y');
  await tui.sees("Copied 26 lines of api:log to tmux's buffer and the clipboard.");
  expect(clipboardOf(tui)).toMatch(/^line159\n[^]*line184$/);
  expect(await world.tmux('show-buffer')).toBe(clipboardOf(tui));
  expect(await world.ask(terminal.paneId, '#{pane_in_mode}')).toBe('0');
  tui.press('F');
  await tui.sees('line200');

  tui.press('s', mouse(0, 8, 4), mouse(65, 8, 4), 'ab', 'Enter');
  await world.screenShowing('api:log', /^ab\nab$/m);
  expect(tui.emulator.modes.mouseTrackingMode).toBe('vt200');
  tui.kill('SIGTERM');
  await expect.poll(() => tui.emulator.modes.mouseTrackingMode).toBe('none');
});

test("inside tmux a copy reaches the client's clipboard", async ({ world }) => {
  await world.open();
  await world.lmx('send', 'api', 'echo copied');
  const pane = await world.tmux('new-session', '-dP', '-F', '#{pane_id}', '-s', 'tools', ...lmxArgv);
  const person = await world.attach(pane);
  await person.sees('│ copied');
  person.press('y');
  await expect.poll(() => clipboardOf(person)).toContain('\ncopied');
});
