// The routines of a day. Each repeats a task until the crowd is over, retries what was cut off, and checks the outcome.
import { existsSync } from 'node:fs';
import { expect } from 'vitest';
import { sendSignal } from '../../../src/core/system/terminate.js';
import { processesOf } from '../../support/leftovers.js';
import { connectAgent } from '../../support/mcp.js';
import { watchersOf } from '../../support/watchers.js';

/** Its child outlives a hangup, as one under nohup does. */
const JOB = '(trap "" HUP; exec sleep 9999) &';

/** `task` gets a name of its own, and `done`, which calls as the user until the call is not cut off. */
const repeating =
  (prefix, task, env?) =>
  async ({ call, random, index, isOver }) => {
    /** `ifRepeated` is the error of a retry whose first try had already succeeded. */
    async function done(name, input, ifRepeated?) {
      const killChance = ['land', 'discard', 'restore'].includes(name) ? 0.8 : 0.3;
      for (let tries = 1; ; tries++) {
        const { result, error, cutOff } = await call({ name, input, env, byPerson: true, killChance });
        if (cutOff) continue;
        if (result || (tries > 1 && error.code === ifRepeated)) return result;
        throw new Error(`Try ${tries} of ${name} ${JSON.stringify(input)}: ${JSON.stringify(error)}`);
      }
    }
    for (let round = 0; !isOver(); round++)
      await task({ id: `${prefix}${index}x${round}`, done, call, random });
  };

const linesWith = (world, file, text) =>
  world
    .readFile(file)
    .split('\n')
    .filter((line) => line.includes(text))
    .sort();

/** A worktree with a commit, an uncommitted change and an untracked file. */
async function startTask(world, { commit }, { id, done }) {
  await done('worktree.add', { branch: id, dir: world.path('api') });
  expect(world.readFile(`api-${id}/.env`)).toBe('copied\n');
  await commit(`api-${id}`, { [`${id}.committed`]: id, [`${id}.edited`]: 'before' });
  world.write(`api-${id}/${id}.edited`, id);
  world.write(`api-${id}/${id}.untracked`, id);
  return ['committed', 'edited', 'untracked'].map((kind) => `${id}.${kind}`);
}

async function expectRemoved(world, { git }, id) {
  expect(existsSync(world.path(`api-${id}`)), id).toBe(false);
  expect(await git('branch', '--list', id)).toBe('');
}

/** Adds the files that it has landed to `landed`. */
export const landing = (world, repository, landed) =>
  repeating('land', async (turn) => {
    const { id, done, random } = turn;
    const files = await startTask(world, repository, turn);
    const workspace = `api-${id}`;
    if (random.chance(0.5)) expect((await done('check', { workspace })).state).toBe('passed');
    const strategy = random.pick(['squash', 'rebase', 'merge']);
    expect(await done('land', { workspace, message: id, [strategy]: true })).toMatchObject({
      outcome: 'landed',
      checked: true,
      removed: true,
    });
    landed.push(...files);
    await expectRemoved(world, repository, id);
  });

export const discarding = (world, repository) =>
  repeating('drop', async (turn) => {
    const { id, done } = turn;
    const folder = `api-${id}`;
    const files = [...(await startTask(world, repository, turn)), '.env'];
    world.write(`${folder}/.env`, id);
    const stateOf = async () => [
      await world.git(folder, 'rev-parse', 'HEAD'),
      await world.git(folder, 'status', '--porcelain', '--branch'),
      ...files.map((file) => world.readFile(`${folder}/${file}`)),
    ];
    const before = await stateOf();
    await done('discard', { workspace: folder }, 'not_found');
    await expectRemoved(world, repository, id);
    await done('discard', { undo: id }, 'not_found');
    expect(await stateOf()).toEqual(before);
    await done('discard', { workspace: id, dir: world.path('api') }, 'not_found');
    await expectRemoved(world, repository, id);
  });

export const openingLayouts = (world) =>
  repeating('layout', async ({ id, done }) => {
    const pane = (name) => ({ name, shell_command: [`echo ${id}.${name} >>~/started`] });
    const windows = [{ panes: [pane('a'), pane('b')] }, { panes: [pane('c')] }];
    const dir = world.dir(id);
    world.write(`${id}/.tmuxp.json`, JSON.stringify({ windows }));
    await world.lmx('trust', dir);
    expect((await done('open', { dir })).workspace.terminals).toHaveLength(3);
    const started = () => linesWith(world, 'started', `${id}.`);
    await expect.poll(started).toEqual([...'abc'].map((name) => `${id}.${name}`));
    await done('kill', { target: id }, 'not_found');
    expect(started()).toHaveLength(3);
  });

/** It kills the tmux server, so it needs a world of its own. */
export const restoring = (world) =>
  repeating(
    'restore',
    async ({ id, done }) => {
      await done('open', { dir: world.dir(id) });
      await done('launch', { target: `${id}:box`, profile: 'read-only' });
      await world.lmx('run', `${id}:shell`, `export KEPT=${id}`);
      await done('save', {});
      await world.killServer();
      await done('restore', {});
      expect((await world.lmx('ls', id)).workspaces[0].terminals).toMatchObject([
        { name: 'shell' },
        { name: 'box', sandboxed: true },
      ]);
      expect((await world.lmx('run', `${id}:shell`, 'echo $KEPT')).output.trim()).toBe(id);
      await done('kill', { target: id }, 'not_found');
    },
    world.env,
  );

/** A sandbox with a proxy, which is sometimes killed under it. A crowd has one of these. */
export const browsing = (world, { allowed, refused }) =>
  repeating('box', async ({ id, done, random }) => {
    const target = `net:${id}`;
    await done('launch', { target, profile: 'boxed' });
    const reaches = async ({ address }) =>
      (await world.lmx('run', target, `${JOB} curl -fsS ${address}`)).exitCode === 0;
    expect([await reaches(allowed), await reaches(refused)]).toEqual([true, false]);
    if (random.chance(0.3)) {
      for (const { pid, name } of processesOf(world)) if (name === 'lmx-sidecar') sendSignal(pid, 'SIGKILL');
      await expect.poll(() => reaches(allowed)).toBe(false);
    }
    await done('kill', { target }, 'not_found');
  });

/** An MCP server on the pty backend, which is killed while it launches or runs. */
export const headless = (world) =>
  repeating('pty', async ({ id, random }) => {
    const agent = await connectAgent(world, ['--as', id, '--backend', 'pty'], { cwd: world.path('net') });
    const shell = await agent.launch();
    expect((await shell.run(`${JOB} echo ${id}`)).output).toContain(id);
    const work = random.chance(0.5) ? agent.launch('second') : shell.run(`${JOB} sleep 0.2`);
    setTimeout(() => sendSignal(agent.pid, 'SIGKILL'), random.fraction() * 300);
    const closed = new Promise((resolve) => (agent.client.onclose = resolve));
    await Promise.allSettled([work, closed]);
  });

export const runningOnHost = (host) =>
  repeating('far', async ({ id, call }) => {
    const input = { target: 'api:shell', command: `echo ${id}. >>~/ran` };
    let last;
    do
      last = await call({
        name: 'run',
        input,
        host: 'box',
        byPerson: true,
        operationId: id,
        killChance: 0.1,
      });
    while (last.cutOff);
    const count = linesWith(host, 'ran', `${id}.`).length;
    expect(last.result ? [1] : [0, 1], JSON.stringify(last)).toContain(count);
  });

/** Queues prompts behind a turn, and kills the watcher that delivers them. Adds each call to `prompts`. */
export const queueing = (world, target, prompts) =>
  repeating('prompt', async ({ id, call, done, random }) => {
    await world.lmx('send', target, `HOLD ${id}`);
    for (const text of [1, 2, 3].map((number) => `${id}.${number}`))
      prompts.push(await call({ name: 'send', input: { target, text, whenIdle: true }, byPerson: true }));
    world.write('release');
    const killWatcher = () => watchersOf(world).forEach((pid) => sendSignal(pid, 'SIGKILL'));
    setTimeout(killWatcher, random.fraction() * 4000);
    const isWaiting = async () =>
      (await done('queue.ls', {})).prompts.some(({ state }) => state !== 'failed');
    while (await isWaiting()) {
      await done('watch', {});
      // A delivery that was cut off leaves a draft, which only the user may submit.
      await world.lmx('send', target, '--keys', 'Enter').catch(() => undefined);
    }
    await world.lmx('send', target, '--keys', 'Enter');
    await world.lmx('wait', target, '--status', 'idle,done');
  });
