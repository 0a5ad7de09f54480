import { setImmediate as nextTurn } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { cleanup, render } from 'ink-testing-library';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { App } from '../../src/ui/App.js';
import { parseAnsi } from '../../src/ui/components/ansi.js';
import { createStore } from '../../src/ui/state/store.js';
import { after, bindings, lease, listed, terminal, workspace } from '../support/ui.js';

function frameAfter(messages, size) {
  const frame = render(<App store={createStore(after(messages, size).state)} />).lastFrame();
  cleanup();
  return frame.replace(/\x1b\[[\d;]*m/g, '');
}

const scene = [
  listed([
    workspace('api', [
      terminal('api:claude', '%1', { status: 'running', lease: lease('lead', { waiting: ['codex'] }) }),
      terminal('api:dev', '%2', { active: false, status: 'exited', exitCode: 1 }),
    ]),
    workspace('项目🚀\x1b]0;x\x07', [terminal('x:\x1b[2Jevil\n', '%3')], { key: null, managed: false }),
    workspace('docs', [], { running: false }),
  ]),
  {
    kind: 'previewed',
    key: 'key-api/i1%1',
    text: `\x1b]52;c;eA==\x07\x1b[31mProceed?\x1b[2J\n${'宽'.repeat(200)}\x9b`,
  },
];

test('the main screen has the tree, the preview, the lease and the keys', () => {
  const frame = frameAfter([...scene, 'j']);
  expect(frame).toMatch(/❯ +● claude +running +.* lead │/);
  expect(frame).toMatch(/✗ dev +exit 1/);
  expect(frame).toMatch(/▸ docs +stopped/);
  expect(frame).toMatch(/╮╭─ api:claude ── \[Screen\] Lease .*\n.*│ Proceed\?/);
  expect(frame).toContain('╰─ held by lead · 25s left · codex waiting');
  expect(frame).toContain('enter attach  o open  s send');
});

test('narrower, the preview goes below; under 16 rows it hides', () => {
  expect(frameAfter(scene, { columns: 80, rows: 24 })).toMatch(/^╭─ api:claude/m);
  expect(frameAfter(scene, { columns: 80, rows: 15 })).not.toContain('Proceed?');
});

test('at 80×24 the help shows every key', () => {
  const frame = frameAfter([...scene, '?'], { columns: 80, rows: 24 });
  expect(frame).not.toContain('more below');
  for (const [key] of bindings.map(({ keys }) => keys)) if (key) expect(frame).toContain(` ${key} `);
});

test('a larger help has headings, and every key of each action', () => {
  const frame = frameAfter([...scene, '?'], { columns: 120, rows: 40 });
  expect(frame).toMatch(/Terminals +The preview[^]*Worktrees/);
  for (const { keys } of bindings) expect(frame).toContain(` ${keys.join(' ')} `);
});

test('a short approval leaves the list in view, and a long one replaces it and scrolls to its end', () => {
  const asked = (command, ...keys) => {
    const approvals = [{ id: 'a1', actor: 'lead', terminal: 'api:claude', command, cwd: '/', rule: 'git' }];
    return frameAfter([{ ...scene[0], approvals }, '3', 'a', ...keys], { columns: 80, rows: 24 });
  };
  expect(asked('git push')).toMatch(/❯ \? api:claude[^]*╭─ Approval[^]*│ git push +│\n╰─+╯\n y once/);
  const long = `git commit ${'-m word\n'.repeat(20)}--last`;
  expect(asked(long)).toMatch(/^.*\n╭─ Approval \(more below\)[^]*j k scroll/);
  expect(asked(long, ...'jjjj')).toContain('--last');
});

test('any keys at any size give a frame that fits, with nothing injected', () => {
  const keys = fc.array(fc.constantFrom(...bindings.flatMap((binding) => binding.keys), 'y', '项'), {
    maxLength: 6,
  });
  const size = fc.record({
    columns: fc.integer({ min: 4, max: 100 }),
    rows: fc.integer({ min: 1, max: 30 }),
  });
  fc.assert(
    fc.property(keys, size, (pressed, { columns, rows }) => {
      const frame = frameAfter([...scene, ...pressed], { columns, rows });
      const lines = frame.split('\n');
      expect(frame).toBe(stripVTControlCharacters(frame));
      expect(lines.join('')).not.toMatch(/\p{Cc}/u);
      expect(lines).toHaveLength(rows);
      expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(columns);
    }),
  );
});

const size = { columns: 100, rows: 24 };

test('a change that shows nowhere makes Ink draw no frame', async () => {
  const listing = (status, now) => ({
    ...listed([workspace('api', [terminal('api:dev', '%1', { status })])]),
    now,
  });
  const stateAfter = (message) => after([message], size).state;
  const store = createStore(stateAfter(listing('idle', 0)));
  const { frames, lastFrame } = render(<App store={store} />);
  store.show(stateAfter(listing('idle', 1000)));
  await nextTurn();
  store.show(stateAfter(listing('running', 2000)));
  await expect.poll(lastFrame).toContain('running');
  expect(frames).toHaveLength(2);
  cleanup();
});

test('a list that has scrolled key by key looks like one drawn afresh', async () => {
  const many = listed([
    workspace(
      'api',
      Array.from({ length: 40 }, (_, n) => terminal(`api:t${n}`, `%${n}`)),
    ),
  ]);
  const keys = fc.array(fc.constantFrom('j', 'k', 'ctrl+d', 'ctrl+u', 'G', 'h', 'l', 'space', '?', '3', '1'));
  await fc.assert(
    fc.asyncProperty(keys, async (pressed) => {
      const stateAfter = (count) => after([many, ...pressed.slice(0, count)], size).state;
      const store = createStore(stateAfter(0));
      const { lastFrame } = render(<App store={store} />);
      for (const index of pressed.keys()) {
        store.show(stateAfter(index + 1));
        await nextTurn();
      }
      expect(lastFrame()).toBe(render(<App store={createStore(stateAfter(pressed.length))} />).lastFrame());
      cleanup();
    }),
    { numRuns: 20 },
  );
});

test('a style runs on to the next line, as tmux means it to', () => {
  expect(parseAnsi('\x1b[1;38;5;208ma\nb\x1b[0;48;2;1;2;3mc')).toEqual([
    [{ text: 'a', style: { bold: true, color: 'ansi256(208)' } }],
    [
      { text: 'b', style: { bold: true, color: 'ansi256(208)' } },
      { text: 'c', style: { backgroundColor: 'rgb(1,2,3)' } },
    ],
  ]);
});
