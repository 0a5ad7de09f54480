import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { connectAgent } from '../support/mcp.js';
import { codeOf, project, test, testOnLinux } from '../support/world.js';

const PASSWORD = 'hunter2-correct-horse';

/** An agent that holds api:shell, where its command has stopped at a prompt. */
async function stoppedAt(world, script) {
  await world.open();
  await world.lmx('config', 'set', 'journal_excerpts', 'true');
  world.program('deploy', script);
  const [user, agent] = [await world.authority(), await world.authority({ actor: 'lead' })];
  const target = (await world.terminal('api')).address;
  await agent.call('lease.acquire', { target, ttl: '5m' });
  const result = await agent.call('run', { target, command: 'deploy' });
  return { user, agent, target, result, items: async () => (await user.call('inbox', {})).items };
}

const asksPassword = `printf 'Password for db: '; stty -echo; read answer; stty echo; [ "$answer" = "$(printf %s-%s hunter2 correct-horse)" ] && exit 7`;

async function expectNothingKept(world, target) {
  const answers = (await world.events()).filter(({ action }) => ['send', 'reply'].includes(action));
  expect(answers.length).toBeGreaterThan(0);
  expect(answers.filter((event) => 'length' in event || 'excerpt' in event)).toEqual([]);
  const files = readdirSync(world.state, { recursive: true, withFileTypes: true }).filter((one) =>
    one.isFile(),
  );
  expect(files.filter((one) => readFileSync(join(one.parentPath, one.name)).includes(PASSWORD))).toEqual([]);
  const options = await world.tmux('show', '-p', '-t', (await world.terminal(target)).paneId);
  const mark = JSON.parse(Buffer.from(/eyJ0aW1l[\w-]+/.exec(options)[0], 'base64url').toString());
  expect(mark).toMatchObject({ echoes: [], before: { length: 0 } });
  return mark;
}

test('the user types a password in the TUI while the agent is locked out, and the agent gets the exit code', async ({
  world,
}) => {
  const { agent, target, result, items } = await stoppedAt(world, asksPassword);
  expect(result).toMatchObject({
    reason: 'waiting_for_input',
    hint: expect.stringContaining('wait for the user'),
  });
  const message = "lead's command waits for a password: Password for db:";
  expect(await items()).toEqual([{ kind: 'needs_input', terminal: target, message }]);
  expect((await agent.call('inbox', {})).items).toEqual(await items());
  expect((await agent.call('status', { target })).question).toBe('Password for db:');

  const tui = await world.openTui();
  tui.press('3');
  await tui.sees(message);
  tui.press('t');
  await tui.sees('you (person)');
  expect(await codeOf(agent.call('send', { target, text: 'guess' }))).toMatch(/^lease_/);
  tui.press('s');
  await tui.sees(`Password for ${target}`);
  tui.paste(PASSWORD);
  tui.press('Enter');
  expect(await agent.call('wait', { target, exit: true })).toMatchObject({ exitCode: 7 });
  await tui.sees('lead waits for you to give it back');
  tui.press('t');
  await tui.sees('Nothing needs you.');
  expect((await world.lease(target)).holder).toBe('lead');
  await expectNothingKept(world, target);
});

test('lmx send keeps no length or hash of a password, even when refused, and a late one is not typed', async ({
  world,
}) => {
  const { user, agent, target } = await stoppedAt(world, asksPassword);
  expect(await codeOf(user.call('send', { target, text: PASSWORD }))).toBe('lease_held');
  await user.call('lease.take', { target });
  await user.call('send', { target, text: PASSWORD, enter: false }, { operationId: 'one' });
  expect((await expectNothingKept(world, target)).unfinished).toBe(1);
  await user.call('send', { target, keys: 'Enter' });
  expect(await agent.call('wait', { target, exit: true })).toMatchObject({ exitCode: 7 });

  // Other text matches too, so the stored fingerprint does not depend on the password.
  const retry = await user.call('send', { target, text: 'other', enter: false }, { operationId: 'one' });
  expect(retry.replayed).toBe(true);
  expect(await codeOf(user.call('reply', { target, text: PASSWORD, secret: true }))).toBe('not_allowed');
});

testOnLinux(
  "other input is listed for an agent's command, and not for the user's next one",
  async ({ world }) => {
    const { user, agent, target, items } = await stoppedAt(world, `printf 'Overwrite? [y/N] '; read answer`);
    expect(await items()).toMatchObject([{ message: "lead's command waits for input: Overwrite? [y/N]" }]);
    await agent.call('send', { target, text: 'y' });
    await agent.call('wait', { target, exit: true });
    await agent.call('lease.release', { target });
    await world.tmux(
      'send-keys',
      '-t',
      (await world.terminal(target)).paneId,
      'clear; echo mine$((1)); deploy',
      'Enter',
    );
    await world.screenShowing(target, /mine1\s+Overwrite/);
    expect((await user.call('status', { target })).status).toBe('running');
    expect(await items()).toEqual([]);
  },
);

test("the user attaches to an agent's own terminal and types, and the agent's tool gets the exit code", async ({
  world,
}) => {
  world.program('deploy', asksPassword);
  const shell = await (await connectAgent(world)).launch();
  expect((await shell.run('deploy')).hint).toContain('wait for the user');
  const user = await world.authority();
  const [{ kind, terminal: target }] = (await user.call('inbox', {})).items;
  expect(kind).toBe('needs_input');
  await user.call('lease.take', { target });
  const client = await world.attach((await world.terminal(target)).paneId);
  await client.sees('Password for db:');
  client.press(PASSWORD, 'Enter');
  expect(await shell('wait', { exit: true })).toMatchObject({ exitCode: 7 });
  await user.call('lease.release', { target });
  expect((await shell.run('echo back')).output).toContain('back');
});

test("a dialog's question and an undelivered prompt are listed, and the TUI removes the prompt", async ({
  world,
}) => {
  symlinkSync(`${project}/test/support/fake-agent.js`, `${world.dir('lib')}/claude`);
  world.program('claude', `exec node ${world.path('lib/claude')}`);
  await world.open();
  const [user, target] = [await world.authority(), 'api:shell'];
  const items = async () => (await user.call('inbox', {})).items;
  await user.call('send', { target, text: 'claude' });
  await world.screenShowing(target, /shortcuts/);
  await user.call('send', { target, text: 'DIALOG' });
  await expect
    .poll(items)
    .toMatchObject([{ kind: 'blocked', message: 'claude waits for an answer: Do you want to proceed?' }]);
  expect((await user.call('status', { target })).question).toBe('Do you want to proceed?');

  await user.call('send', { target, text: 'Fix the tests', whenIdle: true });
  await user.call('kill', { target });
  const tui = await world.openTui();
  await expect.poll(items).toMatchObject([{ kind: 'undelivered', terminal: target, text: 'Fix the tests' }]);
  tui.press('3');
  await tui.sees('Undelivered prompt: Fix the tests');
  tui.press('a');
  await tui.sees('y resend');
  tui.press('x');
  await expect.poll(items).toEqual([]);
});
