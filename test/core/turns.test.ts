import { expect, test } from 'vitest';
import {
  afterLaunchWithPrompt,
  afterViewing,
  afterPrompt,
  afterSample,
} from '../../src/core/agents/turns.js';

/** The status after each step. Steps are 400 ms apart, and a prompt's grace is 1 s. */
function statusesAfter(steps) {
  let turn;
  return steps.map((step, index) => {
    const now = 400 * index;
    const [word, note] = step.split(' ');
    if (word === 'prompt') turn = afterPrompt(turn, { pid: 1, now, graceMs: 1000 });
    else if (word === 'look') turn = afterViewing(turn, now);
    else
      turn = afterSample(turn, {
        pid: note === 'anew' ? 2 : 1,
        status: word,
        needsTurn: note === 'perhaps',
        viewed: note === 'viewed',
        now,
      });
    return turn.status;
  });
}

test.for([
  [
    ['idle', 'working perhaps', 'idle'],
    ['idle', 'idle', 'idle'],
  ],
  [
    ['working', 'working perhaps', 'idle', 'working perhaps'],
    ['working', 'working', 'done', 'done'],
  ],
  [
    ['prompt', 'working perhaps', 'idle'],
    ['working', 'working', 'working'],
  ],
  [
    ['idle', 'working', 'idle', 'idle', 'look', 'idle'],
    ['idle', 'working', 'done', 'done', 'idle', 'idle'],
  ],
  [
    ['prompt', 'idle', 'idle', 'idle'],
    ['working', 'working', 'working', 'done'],
  ],
  [
    ['error', 'prompt', 'error', 'working', 'error'],
    ['error', 'working', 'working', 'working', 'error'],
  ],
  [
    ['working', 'unknown', 'idle'],
    ['working', 'unknown', 'done'],
  ],
  [
    ['blocked', 'idle'],
    ['blocked', 'idle'],
  ],
  [
    ['working', 'idle viewed'],
    ['working', 'idle'],
  ],
  [
    ['working', 'idle anew'],
    ['working', 'idle'],
  ],
])('%j reads as %j', ([steps, statuses]) => {
  expect(statusesAfter(steps)).toEqual(statuses);
});

test('a slow start does not use up the wait for a first prompt', () => {
  const atRest = (turn, now) => afterSample(turn, { pid: 1, status: 'idle', viewed: false, now });
  const firstRest = atRest(afterLaunchWithPrompt(0), 60_000);
  expect(
    [firstRest, atRest(firstRest, 61_000), atRest(firstRest, 70_000)].map(({ status }) => status),
  ).toEqual(['working', 'working', 'done']);
});

test('an answer that may be growing is done only once it has stopped changing', () => {
  let turn = afterPrompt(undefined, { pid: 1, now: 0, graceMs: 0 });
  const statusAt = (now, unsettled) =>
    (turn = afterSample(turn, { pid: 1, status: 'idle', unsettled, viewed: false, now })).status;
  const statuses = [statusAt(0, 'a'), statusAt(9000, 'b'), statusAt(10_000, 'b'), statusAt(15_000, 'b')];
  expect(statuses).toEqual(['working', 'working', 'working', 'done']);
  expect(statusAt(16_000, 'c')).toBe('done');
});
