// The fake agent, with a transcript in Claude Code's format that lags behind its screen. It answers "re: PROMPT".
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const LAG_MS = 300;
const folder = `${process.env.HOME}/.claude`;
const sessionId = randomUUID();
const { appendFileSync } = fs;
const record = (type, message) =>
  appendFileSync(
    `${folder}/projects/p/${sessionId}.jsonl`,
    `${JSON.stringify({ type, timestamp: new Date().toISOString(), message })}\n`,
  );

for (const name of ['sessions', 'projects/p']) fs.mkdirSync(`${folder}/${name}`, { recursive: true });
fs.writeFileSync(
  `${folder}/sessions/${process.pid}.json`,
  JSON.stringify({ pid: process.pid, sessionId, startedAt: Date.now() }),
);

// The fake agent logs each prompt that it accepts.
fs.appendFileSync = (path, line) => {
  appendFileSync(path, line);
  const { prompt } = JSON.parse(line);
  if (prompt === undefined) return;
  setTimeout(() => {
    record('user', { content: prompt });
    if (!/HOLD|DIALOG/.test(prompt))
      record('assistant', { stop_reason: 'end_turn', content: [{ type: 'text', text: `re: ${prompt}` }] });
  }, LAG_MS);
};
syncBuiltinESMExports();
await import('./fake-agent.js');
