// Writes docs/tui.svg. With SCREENS=DIR, also writes every view there, in three sizes, dark and light.
import { mkdirSync, writeFileSync } from 'node:fs';
import { project, test } from '../../test/support/world.js';
import { setUpScene } from './scene.js';
import { svgOf, themes } from './svg.js';

/** Text that varies between runs, with a fixed replacement. The fake agent's trigger words are blanked. */
const replacements = [
  [/\d\d:\d\d:\d\d/g, '09:41:00'],
  [/(?<=(blocked|working) )\d+[sm] */g, '2m'],
  [/\d+m( ?\d+s)? left *(?=│)/g, '5m left'],
  [/DIALOG|HOLD/g, ''],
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
    for (const [name, keys, expected] of screens) {
      tui.press(...keys);
      await tui.sees(expected);
      for (const [shade, theme] of Object.entries(themes))
        writeFileSync(`${directory}/${name}-${columns}-${shade}.svg`, svgOf(tui.emulator, theme, name));
    }
    tui.kill();
  }
}

test('the picture of the TUI', async ({ world }) => {
  await setUpScene(world);
  const tui = await openOnAgent(world, 112, 20);
  // So that no later frame paints over the replacements.
  tui.kill();
  await tui.exited();
  const title = 'The leasemux TUI: three workspaces, and the screen of an agent that waits for an answer';
  writeFileSync(`${project}/docs/tui.svg`, svgOf(await withFixedText(tui), themes.dark, title));
  if (process.env.SCREENS) await writeScreens(world, process.env.SCREENS);
});
