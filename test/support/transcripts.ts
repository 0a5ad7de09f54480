// The fixtures are trimmed from what each agent wrote against a mock model, in five turns: a plain answer, a
// command, an API error, an interruption and another answer.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';
import { lastTurn } from '../../src/core/agents/transcripts/last-turn.js';
import { readerNamed } from '../../src/core/agents/transcripts/table.js';
import { connect } from '../../src/core/store/sqlite.js';

const root = mkdtempSync(join(tmpdir(), 'lmx-transcripts-'));
afterAll(() => rmSync(root, { recursive: true }));

export const ID = '11111111-2222-3333-4444-555555555555';
export const layouts = {
  claude: ['CLAUDE_CONFIG_DIR', `projects/-shop/${ID}.jsonl`],
  codex: ['CODEX_HOME', `sessions/2026/01/02/rollout-1-${ID}.jsonl`],
  gemini: ['GEMINI_CLI_HOME', '.gemini/tmp/shop/chats/session-1-11111111.jsonl'],
  copilot: ['COPILOT_HOME', `session-state/${ID}/events.jsonl`],
  qwen: ['QWEN_HOME', `projects/-shop/chats/${ID}.jsonl`],
  pi: ['PI_CODING_AGENT_DIR', `sessions/--shop--/1_${ID}.jsonl`],
  opencode: ['XDG_DATA_HOME', 'opencode/opencode.db'],
};

export const linesOf = (name) =>
  readFileSync(new URL(`../fixtures/transcripts/${name}.jsonl`, import.meta.url), 'utf8')
    .replace(/(?<="(sessionId|id)":")[\da-f-]{36}/, ID)
    .trimEnd()
    .split('\n');

function writeDatabase(path, lines) {
  const database = connect(path);
  database.exec(`BEGIN; CREATE TABLE session (id, title); CREATE TABLE message (id, session_id, time_created, data);
    CREATE TABLE part (id, message_id, data); INSERT INTO session VALUES ('${ID}', 'Trial')`);
  for (const [id, { data, parts }] of lines.map((line) => JSON.parse(line)).entries()) {
    database.prepare('INSERT INTO message VALUES (?, ?, ?, ?)').run(id, ID, id, JSON.stringify(data));
    for (const [index, part] of [parts].flat().entries())
      database.prepare('INSERT INTO part VALUES (?, ?, ?)').run(index, id, JSON.stringify(part));
  }
  database.exec('COMMIT');
  database.close();
}

/** Writes a transcript in a folder that only the agent's own variable leads to. */
export async function stored(name, lines) {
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
