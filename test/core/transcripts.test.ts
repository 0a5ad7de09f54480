import { appendFileSync, rmSync, symlinkSync, truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withPublishedStatus } from '../../src/core/agents/published-status.js';
import { argumentsOf, conversationIdInArgs, optionsIn } from '../../src/core/agents/resume-arguments.js';
import { identify } from '../../src/core/agents/transcripts/identify.js';
import { messagesOf } from '../../src/core/agents/transcripts/last-turn.js';
import { pageOf } from '../../src/core/terminals/answer/paging.js';
import { ID, layouts, linesOf, stored } from '../support/transcripts.js';

const ANSWER = 'That is finished.';

test.for(Object.keys(layouts))("%s: each turn's own outcome, and never an earlier answer", async (name) => {
  const lines = linesOf(name);
  const lineOf = (prompt) => lines.findIndex((line) => line.includes(prompt));
  async function turnBefore(prompt) {
    const earlier = lines.slice(0, lineOf(prompt));
    return (
      await stored(name, earlier.at(-1).includes('task_started') ? earlier.slice(0, -1) : earlier)
    ).turn();
  }
  expect(await turnBefore('Run it')).toMatchObject({
    prompt: 'Say hello\nin two lines',
    answer: ANSWER,
    ending: 'finished',
  });
  expect(await turnBefore('Break')).toMatchObject({
    prompt: 'Run it CUE_COMMAND',
    answer: ANSWER,
    usage: { inputTokens: 2, outputTokens: 2 },
  });
  expect(await turnBefore('Wait')).toMatchObject({ prompt: 'Break CUE_FAIL', answer: null, ending: 'error' });
  expect(await turnBefore('Once more')).toMatchObject({
    prompt: 'Wait CUE_HOLD',
    answer: ['codex', 'gemini', 'copilot'].includes(name) ? null : 'Looking into it.',
    ending: 'interrupted',
  });
  const running = await stored(name, lines.slice(0, lineOf('Run it') + 1));
  expect(running.turn()).toMatchObject({ prompt: 'Run it CUE_COMMAND', answer: null, ending: null });

  const whole = await stored(name, lines);
  if (name !== 'opencode')
    appendFileSync(whole.path, '{"type":"new","message":7}\nnull\n{"type":"user","mess');
  expect(whole.turn()).toMatchObject({ prompt: 'Once more', answer: ANSWER, ending: 'finished' });
  expect(messagesOf(whole.open().entries()).filter(({ role }) => role === 'user')).toHaveLength(5);
});

const claudeLine = (type, content, more = {}) => JSON.stringify({ type, message: { content, ...more } });

test('a long answer in several blocks is read whole from the end of a huge file', async () => {
  const { path, turn } = await stored('claude', []);
  // Sparse, and larger than a buffer or a string can be.
  truncateSync(path, 5 * 2 ** 30);
  const texts = ['é'.repeat(400_000), 'Done.'];
  const blocks = texts.map((text) =>
    claudeLine('assistant', [{ type: 'text', text }], { id: 'm', stop_reason: 'end_turn' }),
  );
  appendFileSync(path, ['', claudeLine('user', 'Go'), ...blocks].join('\n'));
  expect(turn()).toMatchObject({ prompt: 'Go', answer: texts.join('\n\n'), ending: 'finished' });
});

test('a link in place of a transcript is not followed', async () => {
  const [link, other] = [await stored('claude', []), await stored('claude', linesOf('claude'))];
  rmSync(link.path);
  symlinkSync(other.path, link.path);
  expect(link.open()).toBeUndefined();
});

test('a turn that you rewound in Gemini is not the last one', async () => {
  const lines = linesOf('gemini').slice(0, 17);
  const { id } = JSON.parse(lines.find((line) => line.includes('Run it')));
  const { turn } = await stored('gemini', [...lines, JSON.stringify({ $rewindTo: id })]);
  expect(turn().prompt).toBe('Say hello\nin two lines');
});

const conversation = (id, startedAt, modifiedAt) => ({
  id,
  startedAt,
  modifiedAt,
  entries: () => [{ kind: 'prompt', text: `Fix **${id}**` }],
});
const [a, b, old] = [conversation('a', 20, 30), conversation('b', 40, 50), conversation('old', 1, 60)];

test.for([
  ['the only one since the start', [a], {}, 'a'],
  ['not on the screen', [a], { screen: () => 'Welcome' }, undefined],
  ['another process in the directory', [a], { sharesDirectory: () => true }, undefined],
  ['two candidates', [a, b], {}, undefined],
  ["the other is another terminal's", [a, b], { otherIds: () => ['b'] }, 'a'],
  ['begun before this process', [old], { screen: () => 'Fix old' }, undefined],
  ['restored, with its arguments erased', [old], { restoredId: 'old', screen: () => 'Fix old' }, 'old'],
  ['restored, then replaced', [old, b], { restoredId: 'old', screen: () => 'Fix old' }, undefined],
  ['launched, and written last', [a, b], { knownId: 'b', screen: () => '' }, 'b'],
  ['launched, then perhaps cleared', [a, b], { knownId: 'a', screen: () => 'Fix b' }, undefined],
  ['launched, and still on the screen', [a, b], { knownId: 'a' }, 'a'],
])('which conversation: %s', async ([, recent, facts, expected]) => {
  const reader = { recent: () => recent, withId: (_, id) => recent.find((one) => one.id === id) };
  const pane = { otherIds: () => [], sharesDirectory: () => false, screen: () => '│ > Fix\n│ a', ...facts };
  expect((await identify(reader, { pids: [1], startedAt: 10 }, pane))?.id).toBe(expected);
});

test.for([
  ['blocked', 'idle', 'blocked'],
  ['blocked', 'busy', 'blocked'],
  ['idle', 'waiting', 'blocked'],
  ['unknown', 'busy', 'working'],
  ['unknown', 'idle', 'idle'],
  ['error', 'idle', 'error'],
  ['working', 'idle', 'working'],
  ['unknown', 'something new', 'unknown'],
])('the screen says %s and the agent says %s: %s', ([screen, status, expected]) => {
  expect(withPublishedStatus({ status: screen, evidence: [] }, { status }).status).toBe(expected);
});

test.for([
  [['--model', 'opus', 'fix the build'], ['--model', 'opus'], true],
  [['--dangerously-skip-permissions', 'deploy'], ['--dangerously-skip-permissions'], true],
  [['-c', '--resume', ID, '-i', 'fix it', '--', '-x'], [], true],
  [['-c', 'a=b', '--no-daemon', 'resume', ID], ['-c', 'a=b', '--no-daemon'], true],
  [['--ide', 'fix the build'], ['--ide', 'fix the build'], false],
  [['-p', 'deploy'], ['-p', 'deploy'], false],
])('a resumed agent keeps its options, and repeats no prompt: %j', ([args, options, isCertain]) => {
  expect(optionsIn({ prompt_flag: '-i' }, argumentsOf(['node', '--gc', '/bin/agent.js', ...args]))).toEqual({
    options,
    isCertain,
  });
});

test('only a whole id in the arguments names a conversation', () => {
  const lines = [
    [`--resume=${ID}`],
    ['resume', ID],
    ['--resume', 'latest'],
    ['-r', ID, '--fork-session'],
    [ID],
  ];
  expect(lines.map(conversationIdInArgs)).toEqual([ID, ID, undefined, undefined, undefined]);
});

test('pages join up to the answer, and a cursor does not continue another answer', () => {
  const [text, bounds] = ['"😀é\n'.repeat(9), { maxBytes: 99, maxLines: 99, maxJsonBytes: 7 }];
  const pages = [pageOf(text, undefined, bounds)];
  while (pages.at(-1).cursor) pages.push(pageOf(text, pages.at(-1).cursor, bounds));
  expect(pages.map(({ answer }) => answer).join('')).toBe(text);
  expect(() => pageOf('another', pages[0].cursor, bounds)).toThrow('has changed');
});
