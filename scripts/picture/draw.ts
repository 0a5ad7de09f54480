// Writes docs/tui.svg. With SCREENS=DIR, also writes every view there, in three sizes, dark and light.
import { mkdirSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { lmxArgv, project, test } from '../../test/support/world.js';
import { setUpScene } from './scene.js';
import { svgOf, themes } from './svg.js';

/** Text that varies between runs, with a fixed replacement. */
const replacements = [
  [/(?<=(blocked|working|done) )\d+[sm] ?/g, '2m'],
  [/:30\d\d/g, ':3000'],
];

/** Applies the replacements to the emulator's screen, each in the style of its first cell. */
async function withFixedText({ emulator, screen }) {
  const edits = screen()
    .split('\n')
    .flatMap((line, row) =>
      replacements.flatMap(([pattern, text]) =>
        Array.from(line.matchAll(pattern), ({ 0: found, index }) => {
          const cell = emulator.buffer.active.getLine(row).getCell(index);
          const style = [
            0,
            cell.isBold() && 1,
            cell.isDim() && 2,
            cell.isInverse() && 7,
            cell.isFgPalette() && `38;5;${cell.getFgColor()}`,
          ];
          const codes = style.filter(Boolean).join(';');
          return `\x1b[${row + 1};${index + 1}H\x1b[0m\x1b[${codes}m${text.padEnd(found.length)}`;
        }),
      ),
    );
  await new Promise((done) => emulator.write(edits.join(''), done));
  return emulator;
}

const sizes = [
  [80, 24],
  [120, 40],
  [200, 50],
];

/** Each screen's name, the keys that lead to it from the one before, and what shows that it is complete. */
const tour = [
  ['terminals', [], '[Answer]'],
  ['diff-tab', [']'], 'test/login.js'],
  ['lease-tab', [']'], /History[^]*submitted/],
  ['screen-tab', [']'], '14 passed'],
  ['enlarged', ['z'], /^(?![^]*Activity)|^(.*\n){5}╰/],
  ['leases', ['z', '2'], /Fence[^]*History(?![^]*Loading)/],
  ['inbox', ['3'], /Why[^]*│ \$/],
  ['approval', ['a'], 'Rule:'],
  ['log', ['Esc', '4'], 'Outcome'],
  ['worktrees', ['5'], /Commits(?![^]*Loading)/],
  ['help', ['?'], 'half a page'],
  ['palette', ['Esc', '1', ':'], 'Commands'],
  ['search', ['Esc', '\x06', 'redirect'], /Search · \d+ matches(?! so far)/],
  ['picker', ['Esc', 'o'], 'Open a directory'],
  ['form', ['Esc', 'n', 'Tab', 'c'], 'Prompt'],
  ['send', ['Esc', 's', 'Also cover the logout page'], 'logout page'],
  ['typing', ['Esc', 'i'], 'TYPING'],
  ['kill', ['\x1d', ' ', 'k', ' ', 'd'], 'y/N'],
];

async function openOnAnswer(world, columns, rows) {
  const tui = await world.openTui({ columns, rows });
  tui.press('/', 'login:claude', 'Enter', 'Esc', ']');
  for (const expected of ['open redirect', /✗ 1/, /\+42/]) await tui.sees(expected);
  return tui;
}

const FRAME_END = '\x1b[?2026l';

async function writeScreen({ emulator, raw }, directory, name) {
  // A large frame arrives in several pieces.
  await expect.poll(() => raw().endsWith(FRAME_END)).toBe(true);
  await new Promise((done) => emulator.write('', done));
  for (const [shade, theme] of Object.entries(themes))
    writeFileSync(`${directory}/${name}-${emulator.cols}-${shade}.svg`, svgOf(emulator, theme, name));
}

async function writeFirstScreens(world, directory) {
  for (const [columns, rows] of sizes) {
    const tui = await world.openTui({ columns, rows, cwd: world.dir('code/api') });
    await writeScreen(tui, directory, 'first');
    tui.kill();
  }
}

async function writeScreens(world, directory) {
  for (const [columns, rows] of sizes) {
    const tui = await openOnAnswer(world, columns, rows);
    for (const [name, keys, expected] of tour) {
      tui.press(...keys);
      await tui.sees(expected);
      await writeScreen(tui, directory, name);
    }
    tui.kill();
    const popup = world.inTerminal([...lmxArgv, '--popup'], { columns, rows });
    await popup.sees(/Fix the redirect/);
    await writeScreen(popup, directory, 'popup');
    popup.kill();
  }
}

test('the picture of the TUI', async ({ world }) => {
  const directory = process.env.SCREENS;
  if (directory) {
    mkdirSync(directory, { recursive: true });
    await writeFirstScreens(world, directory);
  }
  await setUpScene(world);
  const tui = await openOnAnswer(world, 128, 22);
  await tui.sees(/:30\d\d[^]*1 queued/);
  // So that no later frame paints over the replacements.
  tui.kill();
  await tui.exited();
  const title = 'The leasemux TUI: two repositories, their worktrees and agents, and the answer of one agent';
  writeFileSync(`${project}/docs/tui.svg`, svgOf(await withFixedText(tui), themes.dark, title));
  if (directory) await writeScreens(world, directory);
});
