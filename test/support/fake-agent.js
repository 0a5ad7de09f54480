// Draws what Claude Code draws, and has the habits that make real agents hard to send to.
// A prompt chooses the turn: DIALOG asks first, HOLD works until the file `release` appears.
// The file `habits` may name: swallow (the first Enter after a paste), stall (before showing a paste),
// deaf (to Enter), interrupt (with a dialog once a paste shows), garbled (a screen that no rule knows),
// spin (while it works).
import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';

const home = process.env.HOME;
const has = (habit) => existsSync(`${home}/habits`) && readFileSync(`${home}/habits`, 'utf8').includes(habit);
const log = (entry) => appendFileSync(`${home}/agent.log`, `${JSON.stringify(entry)}\n`);
const agent = { draft: '', state: 'idle', said: [], queue: [], swallows: false };

const spinner = () => (has('spin') ? ` ${'·✢✳✶'[Math.floor(Date.now() / 200) % 4]}` : ' ');

function draw() {
  const rule = '─'.repeat(process.stdout.columns);
  const placeholder =
    agent.queue.length > 0 ? 'Press up to edit queued messages' : '\x1b[2mTry "fix the build"\x1b[0m';
  const box = [rule, `❯ ${agent.draft.replaceAll('\n', '\n  ') || placeholder}`, rule];
  const bottom =
    agent.state === 'dialog'
      ? [rule, ' Do you want to proceed?', ' ❯ 1. Yes', '   2. No', '', ' Esc to cancel']
      : [...box, agent.state === 'working' ? `${spinner()} esc to interrupt` : '  ? for shortcuts'];
  const lines = has('garbled') ? ['a new design', agent.draft] : [...agent.said.slice(-6), '', ...bottom];
  process.stdout.write(`\x1b[H\x1b[2J${lines.join('\n').replaceAll('\n', '\r\n')}`);
}

function start(prompt) {
  agent.said.push(`> ${prompt.replaceAll('\n', '\n  ')}`);
  agent.state = prompt.includes('DIALOG') ? 'dialog' : prompt.includes('HOLD') ? 'working' : 'idle';
  if (agent.state === 'idle') finish();
}

function finish() {
  agent.said.push('● Finished.');
  agent.state = 'idle';
  if (agent.queue.length > 0) start(agent.queue.shift());
}

function enter() {
  if (agent.state === 'dialog') {
    log({ approved: true });
    finish();
  } else if (agent.swallows || has('deaf')) {
    agent.swallows = false;
  } else if (agent.draft) {
    log({ prompt: agent.draft });
    if (agent.state === 'working') agent.queue.push(agent.draft);
    else start(agent.draft);
    agent.draft = '';
  }
}

function paste(text) {
  if (has('stall')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500);
  agent.draft += text;
  agent.swallows = has('swallow');
  if (has('interrupt')) agent.state = 'dialog';
}

process.stdin.setRawMode(true).setEncoding('utf8');
process.stdin.on('data', (data) => {
  for (const [whole, pasted] of data.matchAll(/\x1b\[200~([^]*?)\x1b\[201~|[^]/g)) {
    if (pasted !== undefined) paste(pasted);
    else if (whole === '\r') enter();
    else if (agent.state !== 'dialog') agent.draft += whole;
  }
  draw();
});
process.stdout.on('resize', draw);
setInterval(() => {
  if (agent.state !== 'working' || !existsSync(`${home}/release`)) return;
  rmSync(`${home}/release`);
  finish();
  draw();
}, 50);

setInterval(() => agent.state === 'working' && has('spin') && draw(), 200);

log({ argv: process.argv.slice(2) });
if (process.argv.includes('--')) start(process.argv.at(-1).slice(0, 50));
process.stdout.write('\x1b[?2004h');
draw();
