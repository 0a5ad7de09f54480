// The fake agent, which also keeps Claude Code's files. Each answer is 2,000 lines that repeat the prompt.
import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';

const folder = process.env.CLAUDE_CONFIG_DIR ?? `${process.env.HOME}/.claude`;
const given = process.argv.findIndex((arg) => arg === '--resume' || arg === '--session-id');
const sessionId = given === -1 ? randomUUID() : process.argv[given + 1];
const { pid } = process;
for (const name of ['sessions', 'projects/api']) mkdirSync(`${folder}/${name}`, { recursive: true });
writeFileSync(
  `${folder}/sessions/${pid}.json`,
  JSON.stringify({ pid, sessionId, startedAt: Date.now(), status: 'idle' }),
);

const record = (entry) =>
  appendFileSync(
    `${folder}/projects/api/${sessionId}.jsonl`,
    `${JSON.stringify({ ...entry, timestamp: new Date() })}\n`,
  );

process.stdout.write('\x1b[?1049h');
await import('./fake-agent.js');
process.stdin.on('data', (data) => {
  for (const [, prompt] of data.matchAll(/\x1b\[200~([^]*?)\x1b\[201~/g)) {
    const text = Array.from(
      { length: 2000 },
      (_, line) => `${line} ${prompt}${process.env.API_TOKEN ?? ''}`,
    ).join('\n');
    record({ type: 'user', message: { content: prompt } });
    record({ type: 'ai-title', aiTitle: `About ${prompt}` });
    record({ type: 'assistant', message: { content: [{ type: 'text', text }], stop_reason: 'end_turn' } });
  }
});
