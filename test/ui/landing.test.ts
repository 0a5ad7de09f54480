import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textOfLine } from '../../src/ui/components/spans.js';
import { footerLines } from '../../src/ui/views/footer.js';
import { after, answered, listed, terminal, typed, workspace } from '../support/ui.js';

const repository = '/home/me/api';
const dir = '/home/me/api-fix';
const listing = listed([
  workspace('api', [terminal('api:shell', '%1')], { git: { branch: 'main', repository } }),
  workspace(
    'api-fix',
    [
      terminal('api-fix:claude', '%2', { agent: 'claude' }),
      terminal('api-fix:check', '%3', { active: false, check: true, status: 'exited', exitCode: 1 }),
    ],
    { git: { branch: 'fix', repository } },
  ),
]);
const onWorktree = [listing, 'j', 'j'];
const plan = {
  steps: ['A step.'],
  warnings: [],
  message: 'Fix it',
  strategy: 'squash',
  tree: 'a'.repeat(40),
};
const discarded = [
  { branch: 'old', root: '/home/me/api-old', repository, discardedAt: new Date(0).toISOString() },
];
const footerAfter = (messages) =>
  footerLines(after(messages, { columns: 100, rows: 24 }).state)
    .map(textOfLine)
    .join('\n');

test('the footer has the keys for a worktree, and for a failed check in the Inbox', () => {
  expect(footerAfter([...onWorktree, 'j'])).toMatch(/D diff {2}C check {2}L land {2}X discard/);
  expect(footerAfter([listing])).not.toMatch(/land|discard/);
  expect(footerAfter([listing, '3'])).toMatch(/^ f ask to fix/);
  expect(after([listing, '3', 'f']).requests).toMatchObject([{ name: 'worktree.fix', input: { dir } }]);
});

test('the main checkout is neither landed nor discarded', () => {
  for (const key of 'LX') {
    const { effects, state } = after([listing, key]);
    expect([effects, state.notice.text]).toEqual([[], expect.stringContaining('main checkout')]);
  }
});

test('y lands the plan that is on screen, and any other key lands nothing', () => {
  const asked = [...onWorktree, 'L', answered(plan), 'tab', answered(plan), 'K', answered(plan)];
  expect(after([...asked, 'y']).requests).toEqual([
    { name: 'land', input: { dir, rebase: true, keep: true, tree: plan.tree } },
  ]);
  for (const key of ['n', 'enter', 'esc', 'L']) expect(after([...asked, key]).requests).toEqual([]);
  expect(after([...asked, 'y', 'L']).state.notice.text).toContain('Still landing fix');
  expect(footerAfter([...asked, 'y', 'q'])).toContain('Still landing fix. Stop that, and quit?');
});

test('a y that was typed before the plan appeared answers nothing', () => {
  for (const key of 'LX') expect(after([...onWorktree, key, 'y', answered(plan)]).requests).toEqual([]);
});

test('prose never checks, lands, discards, brings back or sends, however soon a plan appears', () => {
  const word = fc.constantFrom(
    ...`Land Look Let Lying Lynx Lyrics LGTM Xylophone XYZ Xcode Can Check CI Cyan Undo Use UI fix fine for fly from
    yes y it`.split(/\s+/),
  );
  const startsWithKey = word.filter((one) => /^[LXCUf]/.test(one));
  const answerAtOnce = (sofar) =>
    sofar.state.mode.kind === 'busy'
      ? answered({ ...plan, discarded })(sofar)
      : { kind: 'directories', directories: [], projects: [] };
  answerAtOnce.gap = 0;
  const place = fc.constantFrom(onWorktree, [...onWorktree, 'j'], [listing, '3']);
  fc.assert(
    fc.property(
      place,
      startsWithKey,
      fc.array(word, { maxLength: 4 }),
      fc.integer({ min: 0, max: 340 }),
      (keys, first, rest, gap) => {
        const [start, ...others] = typed(`${[first, ...rest].join(' ')}\n`, gap);
        const messages = [{ ...start, gap: undefined }, ...others].flatMap((key) => [key, answerAtOnce]);
        expect(after([...keys, ...messages]).requests).toEqual([]);
      },
    ),
    { numRuns: 1000 * Number(process.env.FC_RUNS ?? 1) },
  );
});
