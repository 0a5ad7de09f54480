import { readdirSync, readFileSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { classify } from '../../src/core/agents/classify.js';
import { parseLines } from '../../src/core/agents/frame.js';
import { readInputBox } from '../../src/core/agents/input-box.js';
import { OutputFilter } from '../../src/core/terminals/run/filters.js';
import { Screen } from '../../src/core/terminals/run/screen.js';
import { parseAnsi } from '../../src/ui/components/ansi.js';
import { onKeys } from '../../src/ui/runtime/keyboard.js';
import { builtInRules } from '../support/agent-rules.js';
import { anyText, check, checkNoHang, mutated, soup } from './inputs.js';

const escapes = [
  '\x1b',
  '\x1b[',
  '\x1b]',
  '\x1b\\',
  '\x07',
  '38;5;',
  '48;2;',
  '1',
  '999',
  ';',
  ':',
  'm',
  'H',
  ' ',
  '\t',
  '\n',
  '\x0e',
  'a',
];

test('a preview holds no control character, and only colours that can be drawn', async () => {
  const colours = soup(['38;', '48;', '5;', '2;', '38:', '1', '255', '999', ';', ':'], 8).map(
    (codes) => `\x1b[${codes}ma`,
  );
  await check(
    fc.oneof(soup(escapes, 20), colours),
    (screen) => {
      const lines = parseAnsi(screen);
      expect(lines).toHaveLength(screen.split('\n').length);
      for (const { text, style } of lines.flat()) {
        expect(text).not.toMatch(/\p{Cc}/u);
        expect(`${style.color ?? ''}${style.backgroundColor ?? ''}`).not.toMatch(/NaN|undefined/);
      }
    },
    500,
  );
  await checkNoHang(escapes, (screen) => [parseAnsi(screen), parseLines(screen)], { length: 30_000 });
});

test("no escape reaches a run's output, and none stalls its recorder", async () => {
  const record = (text) => {
    const screen = new Screen({ columns: 80, rows: 24 });
    return (
      screen.write(new OutputFilter('n').feed(Buffer.from(`\x1b]7701;n;start\x07${text}`))) + screen.frame()
    );
  };
  await check(soup(escapes, 20), (text) => expect(record(text)).not.toContain('\x1b'));
  await checkNoHang(escapes, record);
});

test("a damaged screen of an agent's has a status, and a draft without escapes", async () => {
  const folder = new URL('../fixtures/agent-screens/', import.meta.url);
  const scenes = readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => JSON.parse(readFileSync(new URL(name, folder), 'utf8')));
  const marks = [
    '─',
    '───',
    '┃',
    '  ',
    ' ',
    '╹',
    '❯',
    '›',
    '• ',
    '(1',
    '⠁',
    '▄▄▄',
    '▀▀▀',
    '╭',
    'enter ',
    'esc',
    '\n',
    '\x1b[2m',
    '·',
  ];
  const frames = fc.constantFrom(...scenes).chain((scene) =>
    mutated(fc.constant(scene.screen.join('\n')), soup([...marks, ...escapes])).map((screen) => ({
      ...scene,
      screen,
    })),
  );
  await check(frames, (frame) => {
    const rules = builtInRules[frame.agent];
    const { status, evidence } = classify(rules, frame);
    expect(evidence).toHaveLength(status === 'unknown' ? 0 : 1);
    expect(readInputBox(rules, frame) ?? '').not.toContain('\x1b');
  });

  // As much as a very large window holds, in rows of its width.
  const cursor = { x: 0, y: 99, visible: true };
  const classifyAll = (text) =>
    Object.values(builtInRules).map((rules) =>
      classify(rules, { screen: text.replace(/.{400}/g, '$&\n'), title: '', cursor }),
    );
  await checkNoHang(marks, classifyAll, { length: 20_000 });
});

function keysOf(...chunks) {
  const [input, keys] = [new PassThrough(), []];
  onKeys(input, (key) => keys.push(key));
  for (const chunk of chunks) input.emit('data', chunk);
  return keys;
}

test('only a paste types control characters, and nothing in a paste is a key', async () => {
  const pieces = [...escapes, '\x1bO', 'A', '~', '200', '\x03', '\x7f', '\r', 'q'];
  await check(soup(pieces), (text) => {
    for (const key of keysOf(Buffer.from(text)).filter(({ name }) => name !== 'paste')) {
      expect(key.text).not.toMatch(/\p{Cc}/u);
      expect(key.name).toBeTypeOf('string');
    }
  });
  await check(fc.tuple(fc.oneof(anyText, soup(pieces)), fc.nat()), ([text, cut]) => {
    const bytes = Buffer.from(`\x1b[200~${text}\x1b[201~`);
    const at = cut % bytes.length;
    expect(keysOf(bytes.subarray(0, at), bytes.subarray(at))).toEqual([
      { name: 'paste', text: text.toWellFormed().replace(/\r\n?/g, '\n') },
    ]);
  });
  await checkNoHang(pieces, (text) => keysOf(Buffer.from(text)), { length: 20_000 });
});

test('a mouse report is no key, wherever it is cut', async () => {
  const cell = fc.integer({ min: 1, max: 999 });
  await check(fc.tuple(fc.nat(127), cell, cell, fc.constantFrom('M', 'm'), fc.nat()), (parts) => {
    const [button, column, row, end, cut] = parts;
    const bytes = Buffer.from(`\x1b[<${button};${column};${row}${end}q`);
    const at = cut % bytes.length;
    expect(keysOf(bytes.subarray(0, at), bytes.subarray(at))).toEqual([{ name: 'q', text: 'q' }]);
  });
});

test('a paste that ends in half an escape still ends', () => {
  expect(keysOf(Buffer.from('\x1b[200~a\x1b[\x1b[201~q')).map(({ name }) => name)).toEqual(['paste', 'q']);
});
