// `worktree ls` against a `git status` in each worktree, and at ten times the size.
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { expect } from 'vitest';
import { lmxArgv, test, World } from '../test/support/world.js';
import { interleave } from './support/compare.js';
import { costOf } from './support/cost.js';
import { residentMiB } from './support/memory.js';
import { onPty } from './support/pty.js';
import { reportRatio, reportTime } from './support/report.js';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 7);
const LIST = [...lmxArgv, 'worktree', 'ls', '--dir', 'api'];
const STATUS_IN_EACH = ['sh', '-c', 'for each in api-*; do git -C "$each" status; done'];

const pathOf = (index) => `package${index % 10}/folder${Math.floor(index / 200)}/file${index}.txt`;

/** Each worktree is ahead and behind, has an edit and an untracked file, and conflicts with three others. */
async function fill(world, worktrees, files) {
  const commit = async (folder) => {
    await world.git(folder, 'add', '-A');
    await world.git(folder, '-c', 'gc.auto=0', 'commit', '-qm', 'Work');
  };
  await world.git('api', 'init', '-b', 'main');
  for (let index = 0; index < files; index++) world.write(`api/${pathOf(index)}`, `${index}\n`);
  await commit('api');
  await world.git('api', 'repack', '-adq');
  for (let index = 0; index < worktrees; index++) {
    const folder = `api-${index}`;
    await world.git('api', 'worktree', 'add', '-qb', `task${index}`, world.path(folder));
    await world.git('api', 'config', `branch.task${index}.leasemuxBase`, 'refs/heads/main');
    world.write(`${folder}/${pathOf(index >> 2)}`, `${folder}\n`);
    await commit(folder);
    world.write(`${folder}/${pathOf(100 + index)}`, 'edited\n');
    world.write(`${folder}/new${index}`, 'untracked\n');
  }
  world.write('api/upstream');
  await commit('api');
  await costOf(world, STATUS_IN_EACH);
  const listed = (await world.lmx('worktree', 'ls', '--dir', 'api')).worktrees;
  expect(listed.filter(({ conflicts, behind }) => conflicts.length === 3 && behind === 1)).toHaveLength(
    worktrees,
  );
}

const clockOf = async (world, argv) => (await costOf(world, argv)).clock;

const situations = {
  'one has changed': (world) => appendFileSync(world.path('api-0/new0'), 'more\n'),
  'nothing cached': (world) => rmSync(join(world.state, 'diffs'), { recursive: true }),
};

/** The most that it and its git processes hold at once. */
async function peakMiB(world) {
  const running = world.start(LIST);
  let peak = 0;
  while (running.child.exitCode === null) {
    peak = Math.max(peak, residentMiB(running.child.pid));
    await pause(10);
  }
  return peak;
}

test('worktree ls', async ({ world: usual }) => {
  const [smallFiles, manyWorktrees] = [new World(), new World()];
  usual.cleanups.push(...[smallFiles, manyWorktrees].map((world) => () => world.close()));
  await fill(usual, 20, 10_000);
  await fill(smallFiles, 20, 1000);
  await fill(manyWorktrees, 200, 1000);

  for (const [situation, prepare] of Object.entries(situations)) {
    const list = (world) => () => (prepare(world), clockOf(world, LIST));
    const ms = await interleave(
      {
        git: () => clockOf(usual, STATUS_IN_EACH),
        usual: list(usual),
        smallFiles: list(smallFiles),
        manyWorktrees: list(manyWorktrees),
      },
      ROUNDS,
    );
    reportRatio(`worktree ls ÷ git status in 20, ${situation}`, ms.usual, ms.git, { atMost: 2 });
    reportRatio(`worktree ls, 10,000 files ÷ 1,000, ${situation}`, ms.usual, ms.smallFiles, { atMost: 10 });
    reportRatio(`worktree ls, 200 worktrees ÷ 20, ${situation}`, ms.manyWorktrees, ms.smallFiles, {
      atMost: 10,
    });
  }

  const target = { atMost: 10, unit: 'MiB' };
  const least = await peakMiB(smallFiles);
  reportRatio('worktree ls, memory, 10,000 files ÷ 1,000', await peakMiB(usual), least, target);
  reportRatio('worktree ls, memory, 200 worktrees ÷ 20', await peakMiB(manyWorktrees), least, target);
});

const KEYS = 15 * ROUNDS;
const DIFF_LINES = 50_000;

test('scrolling a large diff', async ({ world }) => {
  const code = (name) =>
    Array.from(
      { length: DIFF_LINES / 2 / 50 },
      (_, line) => `const ${name}${line} = find("item", ${line}); // A note\n`,
    ).join('');
  const writeFiles = (name) => {
    for (let file = 0; file < 50; file++) world.write(`api/file${file}.ts`, code(name));
  };
  writeFiles('old');
  await world.git('api', 'init', '-b', 'main');
  await world.git('api', 'add', '-A');
  await world.git('api', 'commit', '-qm', 'Start');
  writeFiles('new');
  await world.open();
  for (let index = 0; index < KEYS + 60; index++)
    await world.tmux('new-session', '-d', '-s', `s${1000 + index}`, 'cat');

  const [viewer, list] = [onPty(world, lmxArgv), onPty(world, lmxArgv)];
  await Promise.all([viewer, list].map((tui) => tui.shows(/s1000/)));
  viewer.press('D');
  reportTime('Opening a diff of 50,000 lines', await viewer.shows(/\+25000 −25000/));
  // Each starts at the bottom of its screen, so that every key scrolls.
  for (const tui of [viewer, list]) {
    tui.press('\x1b[B'.repeat(50));
    await tui.shows(/❯/);
  }
  const scroll = (tui) => async () => {
    // Lets whatever the last key started come to its end.
    await pause(60);
    tui.press('\x1b[B');
    return tui.shows(/❯/);
  };
  const ms = await interleave({ viewer: scroll(viewer), list: scroll(list) }, KEYS);
  reportRatio('Key to frame: a diff of 50,000 lines ÷ the list', ms.viewer, ms.list, { atMost: 1 });
}, 900_000);
