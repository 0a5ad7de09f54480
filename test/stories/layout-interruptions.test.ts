import { expect } from 'vitest';
import { findProgram } from '../../src/core/system/files.js';
import { holdTmuxCall } from '../support/held-call.js';
import { failureOf, test } from '../support/world.js';

const pane = (name) => ({ name, shell_command: [`echo ${name}1 >>~/ran`, `echo ${name}2 >>~/ran`] });
const layout = {
  before_script: 'echo script >>~/ran',
  windows: [
    { window_name: 'dev', window_index: 3, layout: 'even-horizontal', panes: [pane('a'), pane('b')] },
    { window_name: 'logs', focus: true, options: { '@mine': 'set' }, panes: [pane('c')] },
  ],
};
const everything = ['a1', 'a2', 'b1', 'b2', 'c1', 'c2', 'script'];
const built = ['0 c 1 top set', '3 a 0 top ', '3 b 0 top '];

const ran = (world) => world.readFile('ran').split('\n').filter(Boolean).sort();
const shapeOf = async (world) => {
  const format = '#{window_index} #{@lmx_name} #{window_active} #{?pane_at_top,top,} #{@mine}';
  return (await world.tmux('list-panes', '-s', '-t', '=api:', '-F', format)).split('\n');
};

async function declare(world, declared = layout) {
  world.write('api/.tmuxp.json', JSON.stringify(declared));
  await world.lmx('trust', 'api');
}

/** Runs lmx, and kills the first process (lmx or its helper) that sends tmux a command list containing `matching`. */
async function killAfter(world, matching, args = ['open', 'api']) {
  const shim = `#!/bin/sh
'${findProgram('tmux', world.env)}' "$@"; status=$?
case "$*" in *'${matching}'*) mkdir ~/killing 2>/dev/null && kill -KILL $PPID && echo yes >~/killed; esac
exit $status`;
  world.write('shim/tmux', shim, 0o755);
  await world.cli(['--json', ...args], { env: { PATH: `${world.path('shim')}:${world.env.PATH}` } });
  await expect.poll(() => world.readFile('killed')).toBe('yes\n');
}

/** A command that was typed twice would have run before this one. */
async function expectEachOnce(world, expected) {
  await expect.poll(() => ran(world)).toEqual(expected);
  expect((await world.lmx('open', 'api')).warnings).toEqual([]);
  await world.lmx('run', 'api:a', 'true');
  expect(ran(world)).toEqual(expected);
}

test.for([
  ['start-server', []],
  ['split-window -P', ['--repair']],
  ['after-split-window', []],
])('an open that is killed after %s is finished by the retry', async ([matching, flags], { world }) => {
  await declare(world);
  await killAfter(world, matching);
  expect((await world.lmx('open', 'api', ...flags)).warnings).toEqual([]);
  expect(await shapeOf(world)).toEqual(built);
  await expectEachOnce(world, everything);
});

test.for(['capture-pane', 'paste-buffer'])(
  'a typist that is killed after %s is replaced by the retry',
  async (matching, { world }) => {
    await declare(world, { windows: [{ panes: [pane('a')] }] });
    await killAfter(world, matching);
    await world.screenShowing('api:a', /^\$$/m);
    expect((await world.lmx('open', 'api')).warnings).toEqual([]);
    await expectEachOnce(world, ['a1', 'a2']);
  },
);

test('the retry waits for the script of a killed open, and does not run it again', async ({ world }) => {
  const script = 'echo begun >>~/ran; until [ -e ~/go ]; do sleep 0.05; done; echo ended >>~/ran';
  await declare(world, { before_script: script, windows: [{ panes: ['echo typed >>~/ran'] }] });
  const first = world.cli(['--json', 'open', 'api']);
  await expect.poll(() => ran(world)).toEqual(['begun']);
  first.child.kill('SIGKILL');
  await first;
  const { call } = await world.authority();
  await call('open', { dir: 'api' }, { onProgress: () => world.write('go') });
  await expect.poll(() => world.readFile('ran')).toBe('begun\nended\ntyped\n');
});

test('an open that failed is not an interrupted one: its script runs again', async ({ world }) => {
  await declare(world, { before_script: 'echo script >>~/ran', windows: [{ start_directory: 'later' }] });
  await failureOf(world.lmx('open', 'api'));
  world.dir('api/later');
  await world.lmx('open', 'api');
  expect(ran(world)).toEqual(['script', 'script']);
});

test('the retry types nothing into a pane that has been used, and says so', async ({ world }) => {
  await declare(world);
  await killAfter(world, 'after-split-window');
  expect((await world.lmx('open', 'api', '--plain')).warnings).toEqual([
    expect.stringContaining('interrupted'),
  ]);
  for (const name of ['a', 'b']) await world.screenShowing(`api:${name}`, '$');
  await world.tmux('send-keys', '-t', '%0', 'echo used', 'Enter', ';', 'send-keys', '-t', '%1', 'rm -r ');
  await world.screenShowing('api:a', /^used/m);
  const { warnings } = await world.lmx('open', 'api');
  expect(warnings.map((warning) => warning.split(' ')[0])).toEqual(['api:a', 'api:b']);
  await expect.poll(() => ran(world)).toEqual(['c1', 'c2', 'script']);
});

test('a restore that is killed is finished by the retry', async ({ world }) => {
  await declare(world, { windows: layout.windows });
  await world.lmx('open', 'api');
  await world.tmux('new-window', '-d', '-t', '=api:9');
  await expect.poll(() => ran(world)).toHaveLength(6);
  await world.lmx('save');
  await world.killServer();
  world.write('ran');
  await (await holdTmuxCall(world, ['restore'], { matching: 'new-window -dP' })).killCaller();
  expect(await world.lmx('open', 'api')).toMatchObject({ outcome: 'restored', warnings: [] });
  expect(await shapeOf(world)).toEqual([...built, '9  0 top ']);
  await expectEachOnce(world, everything.slice(0, -1));
});
