import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect } from 'vitest';
import { conversationIdIn } from '../../src/core/agents/launching.js';
import { programName } from '../../src/core/agents/recognise.js';
import { describeLease, parseStamp, toStamp } from '../../src/core/leases/lease-state.js';
import { findProgram } from '../../src/core/system/files.js';
import { linuxProcesses, parseStat } from '../../src/core/system/linux-processes.js';
import { macosProcesses } from '../../src/core/system/macos-processes.js';
import { encodeMark, lastInputOf, outputSince, positionIn } from '../../src/core/terminals/input/mark.js';
import { readPage } from '../../src/core/terminals/run/paging.js';
import { beginRun, endRun } from '../../src/core/terminals/run/runs.js';
import { replaceSpool } from '../../src/core/terminals/run/spool.js';
import { interactiveShell } from '../../src/core/terminals/shell/names.js';
import { encodeSnapshot, latestSnapshot } from '../../src/core/terminals/shell/snapshots.js';
import { shellState } from '../../src/core/terminals/shell/state.js';
import { parseUnjournaled } from '../../src/core/tmux/lease-scripts.js';
import { stampFields } from '../../src/core/tmux/options.js';
import { decode, field, rowKind } from '../../src/core/tmux/rows.js';
import { test, testOnLinux } from '../support/world.js';
import { answerOf, anyText, check, checkNoHang, jsonWith, mutated, soup } from './inputs.js';

const withoutNul = anyText.map((text) => text.toWellFormed().replaceAll('\0', ''));

test('text comes back from real tmux as it was set', async ({ world }) => {
  await world.tmux('new', '-d', 'cat');
  const names = Array.from({ length: 20 }, (_, index) => `@v${index}`);
  const rows = rowKind('row', Object.fromEntries(names.map((name) => [name, field.text(name)])));
  const value = soup(['%', '25', '7C', '|', '\\', '033', 'n', '$', '#{', '}', ',', 'row|', '\n']).map(
    // The dot keeps an argument from being a flag, or the end of a command.
    (text) => `.${text.toWellFormed().replaceAll('\0', '')}.`,
  );
  await check(
    fc.array(value, { minLength: names.length, maxLength: names.length }),
    async (values) => {
      const sets = names.flatMap((name, index) => ['set', '-s', name, values[index], ';']);
      const [row] = rows.parse(await world.tmux(...sets, 'list-panes', '-F', rows.format));
      expect(Object.values(row)).toEqual(values);
    },
    8,
  );
  await checkNoHang(['\\', '0', '77', '%', '25', 'n'], decode);
});

test('a stamp is a lease that can be shown and written back, or is unreconciled', async () => {
  const sound = {
    fence: '7',
    holder: 'lead',
    state: 'live',
    deadline: '1700000000000',
    ttl: '5000',
    panePid: '1',
  };
  const value = fc.oneof(
    fc.constantFrom('', '0', 'you', 'handoff', 'reserved', 'ab', '1.2.a.3', '9'.repeat(15), '9'.repeat(16)),
    anyText,
  );
  await check(
    fc.dictionary(fc.constantFrom(...stampFields), value, { maxKeys: 3 }),
    (damage) => {
      const stamp = { ...toStamp(0, null), ...sound, ...damage };
      const lease = parseStamp(stamp, 1);
      expect(JSON.stringify(describeLease('a:b', lease, []))).not.toMatch(/\\u|[\p{Cc}\u202e]/u);
      if (lease.grant)
        expect({ ...toStamp(lease.fence, lease.grant), panePid: stamp.panePid }).toEqual(stamp);
      else
        expect(lease.unreconciled).toBe(
          Boolean(stamp.holder || stamp.state || stamp.deadline || (stamp.fence && !lease.fence)),
        );
    },
    500,
  );
});

test('events that wait in a pane are found after any junk, and each fits the journal', async () => {
  const pieces = ['1700000000000', '/', 'you', 'take', '9', '9'.repeat(20), ' '];
  const event = '1700000000000/you/take/7 ';
  await check(fc.tuple(soup(pieces), mutated(fc.constant(event), soup(pieces, 2))), ([junk, damaged]) => {
    const events = parseUnjournaled(`${damaged}${junk} ${event}`);
    expect(events.at(-1)).toEqual({ time: 1_700_000_000_000, actor: 'you', action: 'take', fence: 7 });
    for (const { fence } of events) expect(Number.isSafeInteger(fence)).toBe(true);
  });
  await checkNoHang(pieces, parseUnjournaled);
});

test('an input mark comes back, and a damaged one is no mark or still finds output', async () => {
  const rows = ['$ ls', 'a b', '$ '];
  const view = { rows, joined: rows.join('\n'), firstRow: 0, screenTop: 0, cursor: { row: 0, column: 2 } };
  const sound = { time: 1, submits: true, unfinished: 0, ...positionIn(view, 'ls') };
  expect(lastInputOf({ lastInput: encodeMark(sound) })).toEqual(sound);
  const damaged = jsonWith([...Object.keys(sound), 'oldLines', 'length']).map((damage) =>
    encodeMark({ ...sound, ...damage }),
  );
  await check(
    fc.oneof(damaged, mutated(fc.constant(encodeMark(sound)), soup([...'AZaz09'], 4))),
    (lastInput) => {
      const mark = lastInputOf({ lastInput });
      if (mark) expect(' '.repeat(mark.unfinished) + outputSince(view, mark).text).toBeTypeOf('string');
    },
  );
});

test('following cursors gives all of an output, and any other cursor is answered or refused', async ({
  world,
}) => {
  const terminal = { folders: { output: world.path('output') } };
  const run = beginRun(terminal, true);
  endRun(run, { exitCode: 0 });
  const bounds = fc.record({
    maxBytes: fc.integer({ min: 4, max: 30 }),
    maxLines: fc.integer({ min: 1, max: 3 }),
  });
  await check(
    fc.tuple(withoutNul, bounds),
    ([output, limits]) => {
      replaceSpool(run.directory, Buffer.from(output));
      let text = '';
      for (let cursor = `${run.nonce}:0`, pages = 0; cursor && pages < 100; pages++) {
        const page = readPage(terminal, cursor, limits);
        text += page.text;
        ({ cursor } = page);
      }
      expect(text).toBe(output);
    },
    60,
  );
  await check(
    mutated(fc.constant(`${run.nonce}:0`), soup(['9', '99999999', ':', '../', '-'], 3)),
    async (cursor) => {
      const page = await answerOf(
        () => readPage(terminal, cursor, { maxBytes: 9, maxLines: 9 }),
        'bad_input',
        'not_found',
      );
      expect(Buffer.byteLength(page?.text ?? '')).toBeLessThanOrEqual(9);
    },
  );
});

test("a shell's saved state comes back whole, and never in part", async ({ world }) => {
  const file = world.write('saved.0');
  const snapshots = fc.record({
    serial: fc.nat(),
    shell: fc.constantFrom('bash', 'zsh', 'fish'),
    cwd: withoutNul.map((text) => `/${text}`),
    script: fc.uint8Array({ min: 1 }).map((bytes) => Buffer.from(bytes)),
  });
  await check(
    fc.tuple(snapshots, fc.nat()),
    ([snapshot, cut]) => {
      const bytes = encodeSnapshot(snapshot);
      writeFileSync(file, bytes);
      expect(latestSnapshot(world.home)).toEqual(snapshot);
      writeFileSync(file, bytes.subarray(0, cut % bytes.length));
      expect(latestSnapshot(world.home)).toBeNull();
    },
    60,
  );
  await checkNoHang(
    ['1', '\0', 'bash', '/'],
    (text) => (writeFileSync(file, text), latestSnapshot(world.home)),
  );
});

test("a shell's state file gives numbers, or nothing", async ({ world }) => {
  await check(
    mutated(fc.constant('prompt 0 12 load 1\n'), soup(['9', '9'.repeat(30), ' ', 'busy'], 3)),
    (text) => {
      world.write(`state.${process.pid}`, text);
      const { status = 0, prompts = 0 } = shellState({ folders: { shell: world.home } }, process.pid) ?? {};
      expect([status, prompts].every((number) => Number.isInteger(number) && number >= 0)).toBe(true);
    },
    100,
  );
});

test('no name of a process shifts the other fields of its line in /proc', async () => {
  await check(soup([')', '(', ' ', 'Z', '1', ') Z 9 ']), (name) => {
    expect(parseStat(`42 (${name}) S 2 3 4 5 6 ${'0 '.repeat(13)}777 0\n`)).toMatchObject({
      pid: 42,
      name,
      parent: 2,
      group: 3,
      session: 4,
      foregroundGroup: 6,
      startTime: '777',
      zombie: false,
    });
  });
});

testOnLinux('ps and /proc agree about a process, whatever its name is', async ({ world }) => {
  const names = soup([' ', ')', 'Z', '1', '\n1 1 1 1 Z'], 4).map(
    (text) => `x${text.toWellFormed().replaceAll('\0', '')}`,
  );
  await check(
    names,
    async (name) => {
      symlinkSync(findProgram('cat', process.env), world.path(name));
      const child = spawn(world.path(name), { argv0: 'cat' });
      try {
        await once(child, 'spawn');
        const { pid, parent, group, zombie } = linuxProcesses.inspect(child.pid);
        expect(macosProcesses.inspect(child.pid)).toMatchObject({
          pid,
          parent,
          group,
          zombie,
          startTime: expect.stringMatching(/^\d+$/),
        });
      } finally {
        child.kill('SIGKILL');
        rmSync(world.path(name));
      }
    },
    8,
  );
});

test('any argv has a program, and any hook payload an id that is safe to type', async () => {
  const pieces = ['-', 'c', 'e', 'bash', 'node', '/', '.js', '--rcfile', '!'];
  await check(fc.array(soup(pieces, 3), { maxLength: 4 }), (argv) => {
    expect(programName(argv)).not.toContain('/');
    expect(interactiveShell(['bash', '-c', ...argv])).toBeNull();
  });
  await checkNoHang(pieces, (word) => [programName(['node', word]), interactiveShell(['bash', word])]);
  await check(mutated(fc.constant('{"session_id": "ab-12"}'), anyText), (text) => {
    expect(conversationIdIn(text) ?? 'none').toMatch(/^[\w-]+$/);
  });
});
