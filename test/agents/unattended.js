// The step for an agent that runs unattended, in its sandbox. It uses a terminal and a conversation of its own.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { commandOutput, cues } from './model/server.js';

const supported = ['claude', 'codex', 'gemini', 'opencode'];
const firstPrompt = 'Work on your own';

async function finishes(stage, prompt) {
  assert.equal(await stage.waitFor('done,blocked,error'), 'done');
  assert.equal(stage.model.prompts.at(-1).trim(), prompt);
}

async function completes(stage, prompt) {
  assert.equal(await stage.send(prompt), 'submitted');
  await finishes(stage, prompt);
}

async function runsCommandInSandbox(stage, prompt) {
  const output = join(stage.project, commandOutput);
  rmSync(output, { force: true });
  await completes(stage, `${prompt} ${cues.command} ${cues.unasked}`);
  assert.ok(existsSync(output), 'The command did not run');
  assert.match(readFileSync(output, 'utf8'), /^https_proxy=http:\/\/127\.0\.0\.1:/im);
  assert.equal((await stage.lmx('ls', stage.target)).workspaces[0].terminals[0].sandboxed, true);
}

export async function unattended(stage) {
  const { agent, model } = stage;
  stage.target = 'shop:unattended';
  const launch = () =>
    stage.lmx('launch', stage.target, '--agent', agent, '--unattended', '--prompt', firstPrompt);
  await stage.open();
  if (!supported.includes(agent)) return assert.rejects(launch(), { code: 'not_allowed' });

  await launch();
  await finishes(stage, firstPrompt);
  await runsCommandInSandbox(stage, 'Run it unasked');
  const { answer, source } = await stage.lmx('answer', stage.target);
  assert.equal(source, 'transcript');
  assert.match(answer, /\S/);

  model.willCall('sys_terminal_launch', { terminal: 'bash', session: 'inner' });
  await completes(stage, `Launch a terminal ${cues.mcp}`);
  const [, address] =
    /address\\*": ?\\*"([^"\\]+)/.exec(model.toolResults.at(-1)) ?? assert.fail(model.toolResults.at(-1));
  assert.equal((await stage.lmx('ls', address)).workspaces[0].terminals[0].sandboxed, true);

  await stage.crashAndRestore();
  // opencode may first wait for an answer about its package registry.
  await stage.waitFor('idle,done');
  await runsCommandInSandbox(stage, 'Carry on unasked');
  assert.ok(model.histories.at(-1).includes(firstPrompt), 'The conversation was not resumed');
}
