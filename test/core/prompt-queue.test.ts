import { expect, test } from 'vitest';
import { senderKey } from '../../src/core/store/prompt-queue.js';
import { resultOf, turnOfPrompt } from '../../src/core/terminals/answer/await-turn.js';
import { AFTER_FAILURE_MS, nextInQueue } from '../../src/core/workspaces/queue/prompts.js';

const NOW = 1_000_000;
const entry = (id, actor, state = 'waiting', detail = '', time = NOW) => ({
  id,
  sender: senderKey(actor),
  state,
  detail,
  time,
});

test.each([
  ['an empty queue', [], undefined, 'newcomer'],
  ['the oldest', [entry('a', 'you'), entry('b', 'bot')], undefined, 'a'],
  ['a running lmx prompt', [entry('a', 'you', 'reserved'), entry('b', 'you')], undefined, 'a'],
  ['a delivery in progress', [entry('a', 'you'), entry('b', 'bot', 'sending')], undefined, 'nobody'],
  ['the holder first', [entry('a', 'you'), entry('b', 'bot')], 'bot', 'b'],
  ['a holder with nothing queued', [entry('a', 'you')], 'bot', 'newcomer'],
  [
    'past one that was refused',
    [entry('a', 'bot', 'failed', 'not_allowed'), entry('b', 'you')],
    undefined,
    'b',
  ],
  ['just after a cut', [entry('a', 'you', 'failed', 'interrupted'), entry('b', 'you')], undefined, 'nobody'],
  [
    'long after a cut',
    [entry('a', 'you', 'failed', 'interrupted', NOW - AFTER_FAILURE_MS), entry('b', 'you')],
    undefined,
    'b',
  ],
])('whose turn it is: %s', (_, entries, holder, expected) => {
  const next = nextInQueue(entries, holder, NOW);
  expect(next.id ?? next).toBe(expected);
});

const turn = (text, time, answer, ending) => [
  { kind: 'prompt', text, time },
  ...(answer ? [{ kind: 'reply', text: answer }] : []),
  ...(ending ? [{ kind: 'end', ending }] : []),
];
const earlier = turn('go', NOW - 1, 'old', 'finished');
const ours = (answer, ending) => [...earlier, ...turn('go', NOW, answer, ending)];
const theirs = turn('other', NOW + 9, 'theirs', 'finished');

test.each([
  ['our turn', ours('new', 'finished'), 'done', true, ['done', 'new']],
  ['an earlier turn with the same text', earlier, 'done', true, undefined],
  ['an earlier turn, however long we wait', earlier, 'done', false, undefined],
  ['a prompt without a time', turn('go', undefined, 'old', 'finished'), 'done', true, undefined],
  ['a later turn', [...ours('new', 'finished'), ...theirs], 'working', true, ['done', 'new']],
  [
    'a later turn with the same text',
    [...ours('new', 'finished'), ...turn('go', NOW + 9, 'theirs', 'finished')],
    'done',
    true,
    ['done', 'new'],
  ],
  [
    "a later turn's dialog",
    [...ours('new', 'finished'), ...turn('other', NOW + 9)],
    'blocked',
    true,
    ['done', 'new'],
  ],
  ['a prompt that joined ours', [...ours('half'), ...theirs], 'done', true, ['error', null]],
  ['our dialog', ours('half'), 'blocked', true, ['blocked', null]],
  ['a transcript that lags', ours('half'), 'done', true, undefined],
  ['an interruption', ours('half', 'interrupted'), 'done', true, ['error', 'half']],
  ['an error', ours('half', 'error'), 'error', true, ['error', null]],
  ['an error that is only on the screen', earlier, 'error', false, ['error', null]],
  ['a turn that stopped silently', ours(), 'done', false, ['error', null]],
])('the result of a prompt: %s', (_, entries, status, mayLag, expected) => {
  const result = resultOf(turnOfPrompt(entries.toReversed(), { text: 'go', sentAt: NOW }), status, mayLag);
  expect(result && [result.status, result.answer]).toEqual(expected);
});
