// A stand-in for Claude Code. Each prompt in `turns` has a fixed screen and transcript.
import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';

const paint = (code) => (text) => `\x1b[${code}m${text}\x1b[0m`;
const [bold, dim, red, green, blue] = [1, 2, 31, 32, 34].map(paint);
const tool = (name, argument, ...output) => [
  `${green('●')} ${bold(name)}(${argument})`,
  ...output.map((line) => `    ${line}`),
  '',
];

const turns = {
  'Fix the redirect after login': {
    steps: [
      ...tool('Read', 'src/login.js', dim('Read 12 lines')),
      ...tool('Update', 'src/login.js', red("- redirect('/');"), green('+ redirect(returnTo(request));')),
      ...tool('Bash', 'npm test', dim('14 passed')),
    ],
    answer: [
      'The redirect dropped the query string, so a link to a filtered page lost its filter after login.',
      '',
      '## What changed',
      '- `login` now keeps the whole address in `returnTo`.',
      '- An address on **another site** is refused, so this is not an open redirect.',
      '',
      'A new test covers both cases, and all 14 tests pass.',
    ].join('\n'),
  },
  'Export orders as CSV': {
    steps: tool('Write', 'src/export.js', dim('Wrote 48 lines')),
    command: 'rm -rf build',
  },
  'Add a dark mode': { steps: tool('Search', 'color', dim('Found 9 files')) },
};

const given = process.argv.indexOf('--session-id');
const sessionId = given === -1 ? randomUUID() : process.argv[given + 1];
const folder = `${process.env.HOME}/.claude`;
for (const name of ['sessions', 'projects/code']) mkdirSync(`${folder}/${name}`, { recursive: true });
const { pid } = process;
writeFileSync(`${folder}/sessions/${pid}.json`, JSON.stringify({ pid, sessionId, startedAt: Date.now() }));

function record(type, message) {
  const line = JSON.stringify({ type, message, timestamp: new Date() });
  appendFileSync(`${folder}/projects/code/${sessionId}.jsonl`, `${line}\n`);
}

let [draft, prompt] = ['', ''];

function draw() {
  const { steps = [], answer, command } = turns[prompt] ?? {};
  const rule = dim('─'.repeat(process.stdout.columns));
  const dialog = [rule, bold(' Bash command'), '', `   ${command}`, '', ' Do you want to proceed?'];
  const bottom = command
    ? [...dialog, blue(' ❯ 1. Yes'), '   2. No', '', dim(' Esc to cancel')]
    : [rule, `❯ ${draft}`, rule, dim(prompt && !answer ? '  esc to interrupt' : '  ? for shortcuts')];
  const said = prompt
    ? [`> ${prompt}`, '', ...steps, ...(answer ? [`● ${answer.split(',')[0]}.`, ''] : [])]
    : [];
  process.stdout.write(`\x1b[H\x1b[2J${[...said, ...bottom].join('\r\n')}`);
}

function submit() {
  [prompt, draft] = [draft, ''];
  record('user', { content: prompt });
  const text = turns[prompt]?.answer;
  const usage = { input_tokens: 11_400, output_tokens: 820 };
  if (text) record('assistant', { content: [{ type: 'text', text }], stop_reason: 'end_turn', usage });
}

process.stdin.setRawMode(true).setEncoding('utf8');
process.stdin.on('data', (data) => {
  for (const [whole, pasted] of data.matchAll(/\x1b\[200~([^]*?)\x1b\[201~|[^]/g)) {
    if (whole === '\r') submit();
    else draft += pasted ?? whole;
  }
  draw();
});
process.stdout.write('\x1b[?2004h');
draw();
