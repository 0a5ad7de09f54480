// The fixtures are trimmed from what each agent wrote against a mock model, in five turns: a plain answer, a
// command, an API error, an interruption and another answer.
import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { withPublishedStatus } from '../../src/core/agents/published-status.js';
import { argumentsOf, conversationIdInArgs, optionsIn } from '../../src/core/agents/resume-arguments.js';
import { identify } from '../../src/core/agents/transcripts/identify.js';
import { lastTurn, messagesOf } from '../../src/core/agents/transcripts/last-turn.js';
import { readerNamed } from '../../src/core/agents/transcripts/table.js';
import { connect } from '../../src/core/store/sqlite.js';
import { pageOf } from '../../src/core/terminals/answer/paging.js';

const root = mkdtempSync(join(tmpdir(), 'lmx-transcripts-'));
afterAll(() => rmSync(root, { recursive: true }));

const ID = '11111111-2222-3333-4444-555555555555';
const ANSWER = 'That is finished.';
const layouts = {
  claude: ['CLAUDE_CONFIG_DIR', `projects/-shop/${ID}.jsonl`],
  codex: ['CODEX_HOME', `sessions/2026/01/02/rollout-1-${ID}.jsonl`],
  gemini: ['GEMINI_CLI_HOME', '.gemini/tmp/shop/chats/session-1-11111111.jsonl'],
  copilot: ['COPILOT_HOME', `session-state/${ID}/events.jsonl`],
  qwen: ['QWEN_HOME', `projects/-shop/chats/${ID}.jsonl`],
  pi: ['PI_CODING_AGENT_DIR', `sessions/--shop--/1_${ID}.jsonl`],
  opencode: ['XDG_DATA_HOME', 'opencode/opencode.db'],
};

const linesOf = (name) =>
  readFileSync(new URL(`../fixtures/transcripts/${name}.jsonl`, import.meta.url), 'utf8')
    .replace(/(?<="(sessionId|id)":")[\da-f-]{36}/, ID)
    .trimEnd()
    .split('\n');

function writeDatabase(path, lines) {
  const database = connect(path);
  database.exec(`BEGIN; CREATE TABLE session (id, title); CREATE TABLE message (id, session_id, time_created, data);
    CREATE TABLE part (id, message_id, data); INSERT INTO session VALUES ('${ID}', 'Trial')`);
  for (const { id, data, parts } of lines.map((line) => JSON.parse(line))) {
    database
      .prepare('INSERT INTO message VALUES (?, ?, ?, ?)')
      .run(id, ID, data.time.created, JSON.stringify(data));
    for (const [index, part] of parts.entries())
      database.prepare('INSERT INTO part VALUES (?, ?, ?)').run(index, id, JSON.stringify(part));
  }
  database.exec('COMMIT');
  database.close();
}

/** Writes a transcript in a folder that only the agent's own variable leads to. */
async function stored(name, lines) {
  const folder = mkdtempSync(join(root, name));
  const [variable, file] = layouts[name];
  const path = join(folder, file);
  mkdirSync(dirname(path), { recursive: true });
  if (name === 'opencode') writeDatabase(path, lines);
  else writeFileSync(path, `${lines.join('\n')}\n`);
  const agent = { home: root, paneTitle: '', variable: (asked) => (asked === variable ? folder : undefined) };
  const reader = await readerNamed(name);
  return {
    path,
    open: () => reader.withId(agent, ID),
    turn: () => lastTurn(reader.withId(agent, ID).entries()),
  };
}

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
