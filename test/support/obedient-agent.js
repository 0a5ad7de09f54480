// Looks like Claude Code and keeps its transcript, but runs each prompt as a bash command and answers with the output.
// A prompt in JSON, {"tool", "input", "claims"}, calls that MCP tool instead, on a server with `claims` as more flags.
// It imports only Node's modules, because a sandbox may not see this project.
import { spawn, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';

const args = process.argv.slice(2);
const valueOf = (flag) => (args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined);
const folder = process.env.CLAUDE_CONFIG_DIR ?? `${process.env.HOME}/.claude`;
const transcript = `${folder}/projects/api/${valueOf('--resume') ?? valueOf('--session-id')}.jsonl`;
if (valueOf('--resume') && !existsSync(transcript)) process.exit(1);

function record(type, message) {
  mkdirSync(dirname(transcript), { recursive: true });
  appendFileSync(transcript, `${JSON.stringify({ type, message, timestamp: new Date() })}\n`);
}

async function connect(claims) {
  const config = args.find((arg) => arg.startsWith('--mcp-config=')).slice('--mcp-config='.length);
  const { command, args: given, env } = JSON.parse(config).mcpServers.leasemux;
  const server = spawn(command, [...given, ...claims], { env: { ...process.env, ...env } });
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  async function request(method, params) {
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })}\n`);
    const { value = '{}' } = await lines.next();
    return JSON.parse(value).result;
  }
  const clientInfo = { name: 'obedient', version: '0' };
  await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  return request;
}

const servers = {};

async function answer(prompt) {
  if (!prompt.startsWith('{"')) {
    const env = { ...process.env, AGENT_ARGS: args.join(' ') };
    const { stdout, status } = spawnSync('bash', ['-c', `exec 2>&1; ${prompt}`], { env, encoding: 'utf8' });
    return { output: stdout.trim(), status };
  }
  const { tool, input, claims = [] } = JSON.parse(prompt);
  const request = await (servers[claims.join()] ??= connect(claims));
  return (await request('tools/call', { name: tool, arguments: input }))?.structuredContent ?? null;
}

let draft = '';
let turns = 0;

function draw(hint = '? for shortcuts') {
  const rule = '─'.repeat(process.stdout.columns);
  const lines = [
    `● Finished ${turns} turns.`,
    '',
    rule,
    `❯ ${draft.replace(/.{60}/g, '$&\r\n  ')}`,
    rule,
    `  ${hint}`,
  ];
  process.stdout.write(`\x1b[H\x1b[2J${lines.join('\r\n')}`);
}

async function takeTurn(prompt) {
  if (prompt === '/exit') process.exit(0);
  draft = '';
  draw('esc to interrupt');
  record('user', { content: prompt });
  const text = JSON.stringify(await answer(prompt));
  turns += 1;
  draw();
  record('assistant', { content: [{ type: 'text', text }], stop_reason: 'end_turn' });
}

process.stdin.setRawMode(true).setEncoding('utf8');
process.stdin.on('data', (data) => {
  draft += data.replace(/\x1b\[20[01]~|\r/g, '');
  if (data.endsWith('\r')) takeTurn(draft.trim());
  else draw();
});
process.stdout.write('\x1b[?2004h');
if (args.includes('--')) takeTurn(args.at(-1));
else draw();
