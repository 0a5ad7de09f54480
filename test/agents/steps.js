import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { commandOutput, cues } from './model/server.js';

/** The turn ends, and the model has had every prompt so far once, whole and unchanged. */
async function finishes(stage) {
  assert.equal(await stage.waitFor('done,blocked'), 'done');
  // A space at either end is how a prompt is kept from being taken for a command or a completion.
  const received = stage.model.prompts.map((prompt) => prompt.trim());
  assert.deepEqual(received, stage.sent);
}

const delivers = (prompt) => async (stage) => {
  assert.equal(await stage.send(prompt), 'submitted');
  await finishes(stage);
};

/** They run in this order, in one conversation. */
export const steps = {
  async launch(stage) {
    const { agent, agentArgs, project, target } = stage;
    const prompt = 'Say hello';
    await stage.lmx('open', project, '--exact');
    await stage.lmx('launch', target, '--agent', agent, '--prompt', prompt, '--', ...agentArgs);
    stage.sent.push(prompt);
    await finishes(stage);
    assert.equal((await stage.lmx('status', target)).agent, agent);
  },

  prompt: delivers('Review the cart'),
  'multi-line': delivers('Do three things:\n1. read\n2. think\n\n3. answer'),
  long: delivers(
    Array.from({ length: 80 }, (_, line) => `Line ${line} of a paste that is collapsed`).join('\n'),
  ),
  '!': delivers('!echo is not a command here'),
  // Close enough to notes.md to be offered it, but no part of its name, or Gemini would attach the file.
  '@name': delivers('Ask @nts'),

  async draft(stage) {
    const draft = 'Half a thought';
    assert.equal((await stage.lmx('send', stage.target, draft, '--no-enter')).outcome, 'typed');
    await assert.rejects(stage.send('Another thought'), { code: 'draft_present' });
    await stage.press('Enter');
    stage.sent.push(draft);
    await finishes(stage);
  },

  async working(stage) {
    assert.equal(await stage.send(`Take your time ${cues.hold}`), 'submitted');
    await stage.lmx('wait', stage.target, '--match', 'Looking into it', '--timeout', '90s');
    assert.equal((await stage.lmx('status', stage.target)).status, 'working');
    // Codex drops the running answer and starts on the new prompt.
    assert.equal(await stage.send('And then this'), stage.agent === 'codex' ? 'submitted' : 'queued');
    stage.model.release();
    await finishes(stage);
  },

  async dialog(stage) {
    const hasRun = () => existsSync(join(stage.project, commandOutput));
    assert.equal(await stage.send(`Run it ${cues.command}`), 'submitted');
    assert.equal(await stage.waitFor('done,blocked'), 'blocked');
    await assert.rejects(stage.send('This must not approve it'), { code: 'agent_blocked' });
    assert.equal((await stage.lmx('status', stage.target)).status, 'blocked');
    assert.ok(!hasRun(), 'The command ran before it was approved');
    await stage.press('Enter');
    await finishes(stage);
    assert.ok(hasRun(), 'The approved command did not run');
  },

  async mcp(stage) {
    assert.equal(await stage.send(`List the terminals ${cues.mcp}`), 'submitted');
    // All but opencode ask before they call a tool.
    if ((await stage.waitFor('done,blocked')) === 'blocked') await stage.press('Enter');
    await finishes(stage);
    assert.match(stage.model.toolResults.at(-1), /\bterminals\\*":/);
  },

  async error(stage) {
    assert.equal(await stage.send(`Break ${cues.fail}`), 'submitted');
    assert.equal(await stage.waitFor('done,blocked,error'), 'error');
  },
};
