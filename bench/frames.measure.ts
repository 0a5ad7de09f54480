// How soon the TUI draws: its first frame, and the frame after a key. Both are timed on a real pty.
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { expect } from 'vitest';
import { lmxArgv, project, test, World } from '../test/support/world.js';
import { interleave } from './support/compare.js';
import { ifInstalled, offline } from './support/peers.js';
import { onPty } from './support/pty.js';
import { reportRatio } from './support/report.js';

const STARTS = Number(process.env.BENCH_ROUNDS ?? 21);
const KEYS = 5 * STARTS;

test('the first frame', async ({ world }) => {
  for (let index = 0; index < 10; index++) await world.open(`project${index}`);
  await world.git('repository', 'init', '--initial-branch', 'trunk');
  await world.git('repository', 'commit', '--allow-empty', '--message', 'Start');
  const cwd = world.path('repository');
  const untilShown = (argv, pattern, end, env) => async () => {
    const program = onPty(world, offline(argv), { cwd, env });
    const ms = await program.shows(pattern, end);
    await program.stop();
    return ms;
  };

  // The first start writes the code cache after its first frame, so it must not be killed there.
  const first = onPty(world, offline(lmxArgv), { cwd });
  const uncached = await first.shows(/project9/);
  first.press('q');
  await first.exited;

  const { node, lmx, ccmanager } = await interleave(
    {
      node: () => onPty(world, offline([process.execPath, '-e', '0'])).exited,
      lmx: untilShown(lmxArgv, /project9/),
      ccmanager: ifInstalled('ccmanager', (path) =>
        untilShown([path], /trunk/, '', { HOME: world.dir('peer-home') }),
      ),
    },
    STARTS,
  );
  reportRatio('First frame with its rows: ccmanager ÷ lmx', ccmanager, lmx, { atLeast: 2.5 });
  reportRatio('First frame with its rows: lmx ÷ node -e 0', lmx, node, { atMost: 4.5 });
  reportRatio('The very first start, before there is a code cache ÷ node -e 0', uncached, node);
}, 600_000);

async function buildOnStockInk(world) {
  const copy = world.dir('stock');
  for (const path of ['bin', 'package.json'])
    cpSync(join(project, path), join(copy, path), { recursive: true });
  symlinkSync(join(project, 'node_modules'), join(copy, 'node_modules'));
  const build = [process.execPath, join(project, 'scripts/build.js'), '--stock-ink'];
  expect(await world.start([...build, '--outdir', join(copy, 'dist')])).toMatchObject({ status: 0 });
  return [process.execPath, join(copy, 'bin/lmx.js')];
}

/** Sessions of five terminals, each with a screen of coloured text that names it. */
async function fill(world, terminals) {
  const words = (row) =>
    [1, 2, 3, 4, 5, 6].map((hue) => `\\033[3${((hue + row) % 7) + 1}mword${row}\\033[0m`);
  const screen = Array.from({ length: 39 }, (_, row) => words(row).join(' ')).join('\\n');
  const paint = world.program('paint', `printf '${screen}\\nscreen of %s.' "$1"; exec sleep 3600`);
  for (let index = 0; index < terminals / 5; index++) {
    const session = `s${String(index).padStart(3, '0')}`;
    const window = (name) => ['-d', '-n', `${session}${name}`, paint, `${session}${name}`];
    const others = [...'bcde'].flatMap((name) => [';', 'new-window', '-t', `${session}:`, ...window(name)]);
    await world.tmux('new-session', '-s', session, '-x', '120', '-y', '40', ...window('a'), ...others);
  }
}

const cursorOn = (name) => new RegExp(`❯\\W+${name}\\b`);
const previewOf = (name) => new RegExp(`screen of ${name}\\.`);

/** A TUI with its cursor far enough down the list for each key to scroll it. */
async function scrolledTui(world, argv) {
  const tui = onPty(world, argv);
  await tui.shows(previewOf('s000a'));
  tui.press('j'.repeat(19));
  await tui.shows(previewOf('s003a'));
  return tui;
}

// Each is a key and the row that it leads to, then the key that undoes it.
const toWorkspace = [
  ['k', 's003'],
  ['j', 's003a'],
];
const toTerminal = [
  ['j', 's003b'],
  ['k', 's003a'],
];

const moves = [
  // A workspace's row and its active terminal's have the same preview.
  { work: 'Key to frame, preview stays', steps: toWorkspace, until: cursorOn },
  { work: 'Key to frame, preview changes', steps: toTerminal, until: cursorOn },
  // No target, because most of it is reading the terminal from tmux.
  { work: 'Key to the new preview', steps: toTerminal, until: previewOf },
];

async function compareKeys(name, tui, against, target) {
  for (const { work, steps, until } of moves) {
    const measure = (one) => async (round) => {
      // Lets whatever the last key started come to its end.
      await pause(30);
      const [key, row] = steps[round % 2];
      one.press(key);
      const ms = await one.shows(until(row));
      if (steps === toTerminal) await one.shows(previewOf(row));
      return ms;
    };
    // With the round that is left out, an even number, so that the cursor ends where it began.
    const ms = await interleave({ tui: measure(tui), against: measure(against) }, KEYS | 1);
    reportRatio(`${work}: ${name}`, ms.tui, ms.against, until === cursorOn ? target : {});
  }
}

test('keys, against stock Ink', async ({ world }) => {
  await fill(world, 35);
  const stock = await scrolledTui(world, await buildOnStockInk(world));
  await compareKeys('stock Ink ÷ ours', stock, await scrolledTui(world, lmxArgv), { atLeast: 4 });
}, 900_000);

test('keys, with many terminals', async ({ world }) => {
  const crowded = new World();
  world.cleanups.push(() => crowded.close());
  await fill(world, 35);
  await fill(crowded, 1000);
  expect(await crowded.sessions()).toHaveLength(200);
  const [many, few] = [await scrolledTui(crowded, lmxArgv), await scrolledTui(world, lmxArgv)];
  await compareKeys('1,000 terminals ÷ 35', many, few, { atMost: 1.2 });
}, 900_000);
