// Writes docs/tui.svg. With SCREENS=DIR, also writes every view there, in three sizes, dark and light.
import { mkdirSync, writeFileSync } from 'node:fs';
import { project, test } from '../../test/support/world.js';
import { stage } from './scene.js';
import { svgOf, themes } from './svg.js';

/** What differs from run to run, and what stands for it. The fake agent's cue words are blanked. */
const steady = [
  [/\d\d:\d\d:\d\d/g, '09:41:00'],
  [/(?<=(blocked|working) )\d+[sm] */g, '2m'],
  [/\d+m( ?\d+s)? left *(?=│)/g, '5m left'],
  [/DIALOG|HOLD/g, ''],
];

/** The emulator's screen with those replaced in place, each in the style of the cell where it starts. */
async function steadied({ emulator, screen }) {
  const edits = screen()
    .split('\n')
    .flatMap((line, row) =>
      steady.flatMap(([pattern, text]) =>
        Array.from(line.matchAll(pattern), ({ 0: found, index }) => {
          const cell = emulator.buffer.active.getLine(row).getCell(index);
          const style = [
            0,
            cell.isBold() && 1,
            cell.isDim() && 2,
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

async function openOnAgent(world, columns, rows) {
  const tui = await world.openTui({ columns, rows });
  await tui.sees(/dev +exit 1/);
  tui.press('/', 'api:claude', 'Enter', 'Esc');
  await tui.sees(/❯ +! claude[^]*docs/);
  await tui.sees('Do you want to proceed?');
  return tui;
}

async function writeScreens(world, directory) {
  mkdirSync(directory, { recursive: true });
  for (const [columns, rows] of [
    [80, 24],
    [120, 40],
    [200, 50],
  ]) {
    const tui = await openOnAgent(world, columns, rows);
    const screens = [
      ['terminals', '', 'Writer'],
      ['enlarged', 'z', /^(?![^]*Writer)|^(.*\n){5}╰/],
      ['leases', 'z2', 'Fence'],
      ['inbox', '3', 'Why'],
      ['approval', 'a', 'Rule:'],
      ['log', '\x1b4', 'Outcome'],
      ['help', '?', 'half a page'],
    ];
    for (const [name, keys, sign] of screens) {
      tui.press(...keys);
      await tui.sees(sign);
      for (const [shade, theme] of Object.entries(themes))
        writeFileSync(`${directory}/${name}-${columns}-${shade}.svg`, svgOf(tui.emulator, theme, name));
    }
    tui.kill();
  }
}

test('the picture of the TUI', async ({ world }) => {
  await stage(world);
  const tui = await openOnAgent(world, 112, 20);
  // So that no later frame paints over the replacements.
  tui.kill();
  await tui.exited();
  const title = 'The leasemux TUI: three workspaces, and the screen of an agent that waits for an answer';
  writeFileSync(`${project}/docs/tui.svg`, svgOf(await steadied(tui), themes.dark, title));
  if (process.env.SCREENS) await writeScreens(world, process.env.SCREENS);
});
