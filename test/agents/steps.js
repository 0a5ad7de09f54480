import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { commandOutput, cues } from './model/server.js';
import { unattended } from './unattended.js';

async function until(condition, failure) {
  for (const deadline = Date.now() + 90_000; !condition(); await delay(50))
    assert.ok(Date.now() < deadline, failure);
}

/** The turn ends, and the model has received each prompt so far exactly once and unchanged. */
async function finishes(stage) {
  assert.equal(await stage.waitFor('done,blocked'), 'done');
  // leasemux may add a space or a backslash, so that the agent does not read a command or a completion.
  const received = stage.model.prompts.map((prompt) => prompt.trim().replace(/^\\!/, '!'));
  assert.deepEqual(received, stage.sent);
}

const delivers = (prompt) => async (stage) => {
  assert.equal(await stage.send(prompt), 'submitted');
  await finishes(stage);
};

/** Has the agent call one of our MCP tools, and returns the result. `causes` are the prompts that the call sends. */
async function callsTool(stage, name, input, causes = []) {
  const { model } = stage;
  const earlier = model.toolResults.length;
  model.willCall(name, input);
  assert.equal(await stage.send(`Call ${name} ${cues.mcp}`), 'submitted');
  stage.sent.push(...causes);
  // Most agents ask before they call a tool.
  if ((await stage.waitFor('done,blocked')) === 'blocked') await stage.approve();
  await finishes(stage);
  assert.equal(model.toolResults.length, earlier + 1, `${name} was not called`);
  return model.toolResults.at(-1);
}

/** The agent starts, becomes idle and stays so: with no prompt there is no turn that could be `done`. */
async function staysIdle(stage, target) {
  assert.equal(await stage.waitFor('idle,done,blocked,error', target), 'idle');
  const waiting = stage.lmx('wait', target, '--status', 'done', '--timeout', '10s');
  await assert.rejects(waiting, { code: 'timeout' }, `${target} was done without a prompt`);
  assert.equal((await stage.lmx('status', target)).status, 'idle');
}

/** The steps run in this order, all but the last in one conversation. */
const steps = {
  async launch(stage) {
    const { agent, agentArgs, target } = stage;
    const prompt = 'Say hello';
    const launch = (...flags) => stage.lmx('launch', target, '--agent', agent, ...flags, '--', ...agentArgs);
    await stage.open();
    if (stage.lacks('first prompt')) {
      await assert.rejects(launch('--prompt', prompt), { code: 'bad_input' });
      await launch();
      assert.equal(await stage.send(prompt), 'submitted');
    } else {
      await launch('--prompt', prompt);
      stage.sent.push(prompt);
    }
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
    await until(stage.model.isHolding, 'The prompt did not reach the model');
    // Continue shows no text until the answer is complete.
    if (stage.agent !== 'continue')
      await stage.lmx('wait', stage.target, '--match', 'Looking into it', '--timeout', '90s');
    assert.equal((await stage.lmx('status', stage.target)).status, 'working');
    assert.equal(await stage.send('And then this'), stage.lacks('queued') ? 'submitted' : 'queued');
    stage.model.release();
    await finishes(stage);
  },

  async 'long answer'(stage) {
    assert.equal(await stage.send(`Review it all ${cues.long}`), 'submitted');
    assert.equal(await stage.waitFor('done,blocked'), 'done');
    assert.equal(stage.model.streaming(), 0, 'The agent was done before the answer had ended');
    await finishes(stage);
    const { answer, source } = await stage.lmx('answer', stage.target);
    assert.equal(source, stage.lacks('transcript') ? 'screen' : 'transcript');
    if (source === 'transcript') assert.equal(answer.match(/^Finding \d+\.$/gm).length, 80);
  },

  async 'queued prompt'(stage) {
    const { model, sent, target } = stage;
    assert.equal(await stage.send(`Think it over ${cues.hold}`), 'submitted');
    await until(model.isHolding, 'The prompt did not reach the model');
    assert.equal((await stage.lmx('send', target, 'When you are free', '--when-idle')).outcome, 'scheduled');
    assert.equal(model.prompts.length, sent.length);
    sent.push('When you are free');
    model.release();
    await until(() => model.prompts.length === sent.length, 'The queued prompt was not delivered');
    await finishes(stage);
    assert.deepEqual((await stage.lmx('queue', 'ls')).prompts, []);
  },

  async dialog(stage) {
    const hasRun = () => existsSync(join(stage.project, commandOutput));
    assert.equal(await stage.send(`Run it ${cues.command}`), 'submitted');
    assert.equal(await stage.waitFor('done,blocked'), 'blocked');
    await assert.rejects(stage.send('This must not approve it'), { code: 'agent_blocked' });
    assert.equal((await stage.lmx('status', stage.target)).status, 'blocked');
    assert.ok(!hasRun(), 'The command ran before it was approved');
    await stage.approve();
    await finishes(stage);
    assert.ok(hasRun(), 'The approved command did not run');
  },

  async mcp(stage) {
    assert.match(await callsTool(stage, 'sys_terminal_list', {}), /\bterminals\\*":/);
  },

  async resume(stage) {
    const earlier = [...stage.sent];
    await stage.crashAndRestore();
    await delivers('Carry on after the restore')(stage);
    const history = stage.model.histories.at(-1);
    const forgotten = earlier.filter((prompt) => !history.includes(prompt));
    assert.deepEqual(forgotten, []);
  },

  async 'no prompt'(stage) {
    const unprompted = 'shop:unprompted';
    await stage.lmx('launch', unprompted, '--agent', stage.agent, '--', ...stage.agentArgs);
    await staysIdle(stage, unprompted);
    // One comes back with finished turns on its screen, and the other has no conversation to resume.
    await stage.crashAndRestore();
    assert.equal(await stage.waitFor('done,blocked,error'), 'done', 'The unread result was forgotten');
    await stage.lmx('read', stage.target);
    await stage.crashAndRestore();
    await Promise.all([stage.target, unprompted].map((target) => staysIdle(stage, target)));
    assert.equal(stage.model.prompts.length, stage.sent.length);
  },

  async delegation(stage) {
    const launched = await callsTool(stage, 'sys_agent_launch', { agent: 'assistant', session: 'review' });
    const [, address] = /address\\*": ?\\*"([^"\\]+)/.exec(launched) ?? assert.fail(launched);
    assert.equal(await stage.waitFor('idle,blocked,error', address), 'idle');
    const text = 'Check my work';
    assert.match(await callsTool(stage, 'sys_agent_prompt', { address, text }, [text]), /That is finished/);
  },

  async error(stage) {
    assert.equal(await stage.send(`Break ${cues.fail}`), 'submitted');
    assert.equal(await stage.waitFor('done,blocked,error'), 'error');
  },

  unattended,
};

export const stepsFor = (flag) => (flag === '--unattended' ? { unattended } : steps);
