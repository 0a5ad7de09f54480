// How soon a key that is typed with `i` shows in the preview, through the gate and tmux, on a real pty.
import { setTimeout as pause } from 'node:timers/promises';
import { lmxArgv, test } from '../test/support/world.js';
import { onPty } from './support/pty.js';
import { reportRatio } from './support/report.js';

const KEYS = 5 * Number(process.env.BENCH_ROUNDS ?? 21);
const TARGET_MS = 60;
/** A quick typist's pace. */
const KEY_GAP_MS = 100;
const LINE = 'abcdefghijklmnopqrstuvwxyz';

test('the echo of live typing', async ({ world }) => {
  await world.open('project');
  const tui = onPty(world, lmxArgv);
  await tui.shows(/project/);
  tui.press('i');
  await tui.shows(/TYPING/);

  const times = [];
  for (let index = 0; index < KEYS; index++) {
    const typed = LINE.slice(0, (index % LINE.length) + 1);
    if (typed.length === 1) {
      tui.press('\x15#');
      await tui.shows(/# /);
    }
    await pause(KEY_GAP_MS);
    tui.press(typed.at(-1));
    times.push(await tui.shows(new RegExp(`#${typed}`)));
  }
  times.sort((a, b) => a - b);
  reportRatio('Live typing: median echo ÷ its target', times[KEYS >> 1], TARGET_MS, { atMost: 1 });
  reportRatio('Live typing: 95th percentile ÷ that target', times[Math.floor(KEYS * 0.95)], TARGET_MS);
});
