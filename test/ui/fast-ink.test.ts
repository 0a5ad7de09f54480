import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runInThisContext } from 'node:vm';
import xterm from '@xterm/headless';
import { build } from 'esbuild';
import fc from 'fast-check';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { bundleWithInk } from '../../scripts/bundle-with-ink.js';
import { fastInk } from '../../scripts/fast-ink/plugin.js';
import { simpleWidth } from '../../scripts/fast-ink/simple-text.js';

let stock;
let fast;

beforeAll(async () => {
  vi.stubEnv('FORCE_COLOR', '3');
  const load = async (stockInk) =>
    runInThisContext(await bundleWithInk('test/support/ink-scene.ts', { stockInk }))(
      process.getBuiltinModule,
    );
  [stock, fast] = [await load(true), await load(false)];
});

const attributes = ['FgColorMode', 'FgColor', 'BgColorMode', 'BgColor'].map((name) => `get${name}`);
const flags = ['Bold', 'Dim', 'Italic', 'Underline', 'Blink', 'Inverse', 'Strikethrough'].map(
  (name) => `is${name}`,
);

/** Each cell that a terminal shows. The mark after each line shows a style that has leaked out of it. */
async function cellsOf(frame) {
  const lines = frame.split('\n');
  const terminal = new xterm.Terminal({
    cols: 100,
    rows: lines.length,
    allowProposedApi: true,
    logLevel: 'off',
  });
  await new Promise((done) => terminal.write(lines.map((line) => `${line}\x1b[99G|`).join('\r\n'), done));
  const rows = lines.map((_, row) =>
    Array.from({ length: terminal.cols }, (_, column) => {
      const cell = terminal.buffer.active.getLine(row).getCell(column);
      return [cell.getChars() || ' ', ...[...attributes, ...flags].map((name) => cell[name]())].join();
    }).join(';'),
  );
  terminal.dispose();
  return rows;
}

const sgr = (...codes) => codes.map((code) => `\x1b[${code}m`);
const simple = [
  ...['a', 'word', ' ', '  ', '\n', '─│', '❯', 'é', '宽', '한글', 'Ａ'],
  ...sgr(0, 1, 2, 3, 4, 7, 9, 22, 24, 27, 31, 39, 44, 49, 92, 103, '38;5;208', '48;2;1;2;3'),
];
const awkward = [
  ...['🚀', '👩‍👩‍👧', '🇳🇿', '❤', '\ufe0f', '\u0301', '\u200b', '\t', '\x9b', '\x1b[2J', '\x1b]8;;x\x07'],
  ...sgr('', 5, '1;31', '4:3'),
];
const textFrom = (parts) =>
  fc.array(fc.constantFrom(...parts), { maxLength: 8 }).map((some) => some.join(''));
const anyText = fc.oneof({ arbitrary: textFrom(simple), weight: 4 }, textFrom([...simple, ...awkward]));

const between = (min, max) => fc.integer({ min, max });
const colour = fc.constantFrom('red', 'blueBright', '#102030', 'ansi256(99)');
const leaf = fc.record(
  {
    text: anyText,
    color: colour,
    backgroundColor: colour,
    bold: fc.boolean(),
    dimColor: fc.boolean(),
    inverse: fc.boolean(),
    inner: fc.record({ text: anyText, color: colour, underline: fc.boolean() }),
    isNumbered: fc.boolean(),
    wrap: fc.constantFrom('wrap', 'truncate', 'truncate-start'),
  },
  { requiredKeys: ['text'] },
);

function boxesWith(styles) {
  const box = (child) =>
    fc.record(
      {
        children: fc.array(child, { minLength: 1, maxLength: 3 }),
        flexDirection: fc.constantFrom('row', 'column'),
        paddingLeft: between(0, 2),
        ...styles,
      },
      { requiredKeys: ['children'] },
    );
  return box(fc.oneof(leaf, box(leaf)));
}

const size = { width: between(3, 20), height: between(3, 6), borderStyle: fc.constant('round') };
const scenes = {
  'colours and wide characters': boxesWith({}),
  overlap: boxesWith({
    ...size,
    position: fc.constant('absolute'),
    marginLeft: between(-3, 6),
    marginTop: between(-1, 2),
    backgroundColor: colour,
  }),
  clipping: boxesWith({ ...size, overflowX: fc.constant('hidden'), overflowY: fc.constant('hidden') }),
};

/** A change of style alone, which no remembered text may hide. */
const recoloured = ({ children, inner, ...rest }) => ({
  ...rest,
  children: children?.map(recoloured),
  inner: inner && { ...inner, color: 'green' },
});

test.for(Object.keys(scenes))('the substitutes show the same screen as stock Ink: %s', async (name) => {
  await fc.assert(
    fc.asyncProperty(scenes[name], scenes[name], between(10, 50), async (first, last, columns) => {
      const series = [first, recoloured(first), last].map((child) => ({ children: [child], minHeight: 4 }));
      const shownBy = ({ draw }) => Promise.all(draw(series, columns).map(cellsOf));
      expect(await shownBy(fast)).toEqual(await shownBy(stock));
    }),
    { numRuns: 100 },
  );
});

test('the compared frames have colours, and come from different compositors', () => {
  const scene = { text: 'a', color: 'red' };
  expect(stock.draw([scene], 10)[0]).toBe('\x1b[31ma\x1b[39m');
  expect(fast.draw([scene], 10)[0]).toBe('\x1b[31ma\x1b[39m\x1b[0m');
});

test('each character of simple text has its stock width, and joins no neighbour', () => {
  const segmenter = new Intl.Segmenter();
  const wrong = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code))
    .filter((character) => simpleWidth(character) !== undefined)
    .filter((character) => {
      const text = `m${character}${character}m`;
      return fast.stringWidth(text) !== stock.stringWidth(text) || [...segmenter.segment(text)].length !== 4;
    });
  expect(wrong).toEqual([]);
});

test('the build fails when code that is substituted has changed', async () => {
  const packages = mkdtempSync(join(tmpdir(), 'lmx-'));
  onTestFinished(() => rmSync(packages, { recursive: true }));
  mkdirSync(join(packages, 'ink/build'), { recursive: true });
  writeFileSync(join(packages, 'ink/build/output.js'), 'export default class Output {}');
  await expect(
    build({ stdin: { contents: '' }, write: false, logLevel: 'silent', plugins: [fastInk(packages)] }),
  ).rejects.toThrow(/output\.js has changed.*--stock-ink/);
});
