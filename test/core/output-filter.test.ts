import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { ownExitCode } from '../../src/core/terminals/run/loss.js';
import { readPage, summarise } from '../../src/core/terminals/run/paging.js';
import { Recording } from '../../src/core/terminals/run/recording.js';
import { beginRun, endOf } from '../../src/core/terminals/run/runs.js';
import { Screen } from '../../src/core/terminals/run/screen.js';

const root = mkdtempSync(join(tmpdir(), 'lmx-output-'));
afterAll(() => rmSync(root, { recursive: true }));
const roomy = { maxBytes: 2 ** 20, maxLines: Infinity };

/** A run on an 80 by 24 terminal. */
function start(secrets = []) {
  const terminal = { folders: { output: mkdtempSync(join(root, 'run-')) } };
  const run = beginRun(terminal, true);
  const recording = new Recording(run.directory, run.nonce, secrets);
  const mark = (word) => `\x1b]7701;${run.nonce};${word}\x07`;
  const send = (text, size = Infinity) => {
    const bytes = Buffer.from(text.replaceAll('\n', '\r\n'));
    for (let at = 0; at < bytes.length; at += size) recording.write(bytes.subarray(at, at + size));
  };
  send(`$ echo\n${mark('start')}`);
  return {
    run,
    send,
    end: () => send(`${mark('end=3')}$ `, 7),
    summary: (bounds) => summarise(run, { ...roomy, ...bounds }),
    page: (cursor, bounds) => readPage(terminal, cursor, { ...roomy, ...bounds }),
  };
}

function outputOf(text, size, secrets) {
  const { run, send, end, summary } = start(secrets);
  send(text, size);
  end();
  expect(endOf(run)).toMatchObject({ exitCode: 3, shellExited: false });
  return summary().text;
}

const csi = (text) => text.replaceAll('^', '\x1b[');
const long = (letter) => letter.repeat(100);

test.for([
  [
    'colours and titles',
    '^1;31ma\x1b]0;title\x07\x1b(B^m\x0f^?2004l\x1b]7701;0;end=9\x07\t项[\n',
    'a\t项[\n',
  ],
  ['a file with CRLF', 'a\r\nb\r\n', 'a\r\nb\r\n'],
  ['carriage returns', '10%\r50%\r100%\r\n', '100%\n'],
  ['a shorter frame', 'loading\rok\n', 'okading\n'],
  ['a frame padded with blanks', 'loading\rok     \n', 'ok\n'],
  ['backspaces', '-\b\\\b|\bdone', 'done'],
  ['erase line and column', '^2K^1G1^2K^1G2^2K^1G3 failed\n', '3 failed\n'],
  ['erase right and left', 'abcdef^3D^K\nabcdef^3D^1K\n', 'abc\n    ef\n'],
  ['moves along a line', 'abcdef^2GX^2CY\n', 'aXcdYf\n'],
  ['delete, insert and blank', 'abcdef\r^2P^C^@^2C^X\n', 'c d f\n'],
  ['several lines', 'top\na 0\nb 0\n^2Aa 1\n^Kb 1\n^2F^2Ka 2^2E', 'top\na 2\nb 1\n'],
  ['a display that shrinks', 'top\na\nb\nc\n^2K^A^2K^A^2K^A^2K^Gdone\n', 'top\ndone\n'],
  ['erase below', 'top\na\nb\n^2A^Jdone\n', 'top\ndone\n'],
  ['clear', 'one\ntwo\n^H^2J^3Jthree\n^2J^Hfour\n', 'four\n'],
  ['clear keeps what has scrolled off', `${'x\n'.repeat(25)}^H^2Jy\n`, 'x\nx\ny\n'],
  ['save and restore', 'a \x1b7one\x1b8two ^s1^u2\n', 'a two 2\n'],
  ['a full-screen program', 'before\n^?1049h^H^2Jone^Htwo^?1049lafter\n', 'before\ntwo\nafter\n'],
  ['up past the start', '^9Aa\n', 'a\n'],
  ['wide characters', '项目项\rab\n项目\rx\n🙂z\r项\n', 'ab目项\nx 目\n项z\n'],
  ['combining marks', 'e\u0301e\u0301\rx\n', 'xe\u0301\n'],
  ['a tab over text', 'abcdefghij\r\tX\n', 'abcdefghXj\n'],
  ['a long line', `${long('项')}\t${long('a')}\n`, `${long('项')}\t${long('a')}\n`],
  ['a frame wider than the pane', `${long('a')}\r${long('b')}\r^Kc\n`, 'c\n'],
  ['a wrapped frame, erased by rows', `top\n${long('a')}\r^K^A^K${long('b')}\n`, `top\n${long('b')}\n`],
  ["a line editor's wrap", `${'a'.repeat(80)} \rb\n`, `${'a'.repeat(80)}b\n`],
])('%s', ([, sent, meant]) => {
  for (const size of [Infinity, 1, 5]) expect(outputOf(csi(sent), size)).toBe(meant);
});

test('a screen shows the same however its input is cut', () => {
  const pieces = ['a', '项', '\t', '\n', '\r', '\b', long('x'), 'line\n'.repeat(210)];
  const escapes = ['^A', '^300A', '^B', '^K', '^2K', '^J', '^2J', '^H', '^5G', '^s', '^u'].map(csi);
  const shown = (chunks) => {
    const screen = new Screen({ columns: 80, rows: 24 });
    return chunks.map((chunk) => screen.write(chunk)).join('') + screen.frame();
  };
  const chunk = fc
    .array(fc.constantFrom(...pieces, ...escapes), { maxLength: 4 })
    .map((some) => some.join(''));
  fc.assert(
    fc.property(fc.array(chunk, { maxLength: 12 }), (chunks) => {
      // The filter never cuts between a CR and its LF.
      fc.pre(!chunks.some((one) => one.endsWith('\r')));
      expect(shown(chunks)).toBe(shown([chunks.join('')]));
    }),
    { numRuns: 300 },
  );
});

test('a flood of characters without width leaves only a small frame', () => {
  const screen = new Screen({ columns: 80, rows: 24 });
  const flood = '\0'.repeat(100_000);
  expect(screen.write(flood) + screen.frame()).toBe(flood);
  expect(screen.frame().length).toBeLessThan(5000);
});

test('a secret is masked when it is coloured, partly overwritten or put together by redraws', () => {
  const sent = csi('hun^1mter22\nhunter22\rXX\nhXnter22\rhu\n^Khunter22\n');
  for (const size of [Infinity, 1]) expect(outputOf(sent, size, ['hunter22'])).toBe('***\nXX*\n***\n***\n');

  const { run, send } = start(['hunter22']);
  send('hunter22 hunter2');
  for (const name of readdirSync(run.directory))
    expect(readFileSync(join(run.directory, name), 'utf8')).not.toContain('hunt');
});

test('no page has part of a secret that was recorded unmasked', () => {
  const { run, send, page } = start();
  send('a hunter22 b');
  expect(page(`${run.nonce}:0`, { maxBytes: 6, secretStrings: ['hunter22'] }).text).toBe('a ****');
  expect(page(`${run.nonce}:6`, { secretStrings: ['hunter22'] }).text).toBe('**** b');
});

test('a reader who follows a running command ends with its whole output', () => {
  const steps = ['one\n', 'ab', '\rX', csi('^A^2Kup\n'), csi('\r^K'), 'many\n'.repeat(250), '项'];
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.constantFrom(...steps), fc.boolean()), { maxLength: 10 }), (plan) => {
      const { run, send, end, summary, page } = start();
      let [seen, cursor] = [Buffer.alloc(0), `${run.nonce}:0`];
      const read = () => {
        const { text, redrawn = 0, ...next } = page(cursor);
        seen = Buffer.concat([seen.subarray(0, seen.length - redrawn), Buffer.from(text)]);
        ({ cursor } = next);
        expect(seen.toString()).toBe(summary().text);
      };
      for (const [text, reads] of plan) {
        send(text);
        if (reads) read();
      }
      end();
      read();
      expect(cursor).toBeNull();
    }),
    { numRuns: 60 },
  );
});

test('a limit in JSON counts escapes, keeps mostly the tail, and pages through the rest', () => {
  const whole = `${'"项\\\x01\t"\n'.repeat(900)}the end\n`;
  const { send, end, summary, page } = start();
  send(whole);
  end();
  const bounds = { maxJsonBytes: 1000 };
  const sizeOf = (text) => Buffer.byteLength(JSON.stringify(text)) - 2;
  const { text, cursor } = summary(bounds);
  const [head, tail] = text.split(/\n?\[\.\.\. \d+ bytes left out \.\.\.\]\n/);
  expect(sizeOf(text)).toBeLessThanOrEqual(1000);
  expect(tail.length).toBeGreaterThan(3 * head.length);
  expect(whole.endsWith(tail)).toBe(true);

  let rest = '';
  for (let next = { cursor }; next.cursor; rest += next.text) {
    next = page(next.cursor, bounds);
    expect(sizeOf(next.text)).toBeLessThanOrEqual(1000);
  }
  expect(rest).toBe(Buffer.from(whole).toString('utf8', Number(cursor.split(':')[1])));
});

test.for([
  ['exit 0', { name: 'bash', requested: 0, marked: 0 }, 0],
  ['set -e', { name: 'bash', marked: 1 }, 1],
  ['bash after SIGHUP, its pane gone', { name: 'bash', marked: 0 }, null],
  ['bash after SIGHUP, its pane kept', { name: 'bash', marked: 0, terminalStatus: 129 }, null],
  ['fish after SIGHUP', { name: 'fish', marked: 0, terminalStatus: 0 }, null],
  ['exit 0 with earlier hooks', { name: 'bash', marked: 0, terminalStatus: 0 }, 0],
  ["exit 5 with the user's own trap", { name: 'bash', terminalStatus: 5 }, 5],
  ['a killed shell in a wrapper', { name: 'bash', terminalStatus: 0, isTerminalProcess: false }, null],
])("a shell's own exit code: %s", ([, facts, exitCode]) => {
  const unknown = { requested: null, marked: null, terminalStatus: null, isTerminalProcess: true };
  expect(ownExitCode({ ...unknown, ...facts })).toBe(exitCode);
});
