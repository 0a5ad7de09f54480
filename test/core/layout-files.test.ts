import { expect } from 'vitest';
import { readLayoutFile } from '../../src/core/config/layout/file.js';
import { commandsToTrust } from '../../src/core/config/layout/layout.js';
import { failureOf, test } from '../support/world.js';

const read = async (world, name, text) => (await readLayoutFile(world.write(name, text), {})).layout;

test('each key that is not acted on is named', async ({ world }) => {
  const tmuxp = await read(
    world,
    'a.yaml',
    'session_name: a\nplugins: [x]\nglobal_options: { mouse: on }\noptions: { escape-t: 0, mouse: true }\nwindows: [{ layuot: tiled }]',
  );
  expect(tmuxp.warnings.map((warning) => warning.split(' ')[0])).toEqual([
    'plugins',
    'global_options',
    'options.escape-t',
    'windows.0.layuot',
  ]);
  expect([...tmuxp.options]).toEqual([['mouse', 'on']]);
  const tmuxinator = await read(
    world,
    'b.yml',
    'name: b\non_project_stop: x\nwindows:\n  - a:\n    layout: tiled',
  );
  expect(tmuxinator.warnings).toEqual([
    expect.stringMatching(/^on_project_stop/),
    expect.stringMatching(/Indent/),
  ]);
});

test('the user is shown everything that can run', async ({ world }) => {
  const layout = await read(
    world,
    '.tmuxp.yaml',
    `before_script: ./a
environment: { BASH_ENV: b }
options: { status-left: "#(c)" }
shell_command_before: d
windows:
  - { window_shell: e, options_after: { pane-border-format: "#(f)" }, panes: [{ environment: { G: g }, shell_command: h }] }`,
  );
  expect(commandsToTrust(layout)).toEqual([
    'before opening: ./a',
    'session: BASH_ENV=b',
    "session: option status-left '#(c)'",
    ...["option pane-border-format '#(f)'", 'G=g', 'e', 'd', 'h'].map((line) => `window 1: ${line}`),
  ]);
});

test('enter and sleeps hold for the commands after them', async ({ world }) => {
  const text =
    'windows: [{ panes: [{ sleep_before: 2, shell_command: [a, { cmd: b, enter: false, sleep_before: 5e-1 }, c] }] }]';
  expect((await read(world, '.tmuxp.yml', text)).windows[0].panes[0].commands).toMatchObject([
    { text: ' a', enter: true, sleepBeforeMs: 2000 },
    { text: ' b', enter: false, sleepBeforeMs: 500 },
    { text: ' c', enter: false, sleepBeforeMs: 500 },
  ]);
});

test.for([
  ['.tmuxinator.yml', 'name: a\nroot: <%= Dir.pwd %>', /:2: .*embedded Ruby/],
  ['.tmuxinator.yml', 'windows:\n  - vim', /:2: windows.0 must be `name: command`/],
  ['.tmuxp.yaml', 'windows:\n  - window_index: 1\n  - window_index: 1', /:3: .*repeats 1/],
  ['.tmuxp.yaml', 'windows:\n  - panes: [{ name: a }, { name: a }]', /name repeats a/],
  ['.tmuxp.yaml', 'windows:\n  - panes: ["a\\e"]', /control characters/],
])('a mistake in %s is refused with its line', async ([name, text, message], { world }) => {
  expect(await failureOf(read(world, name, text))).toMatchObject({
    code: 'config_invalid',
    message: expect.stringMatching(message),
  });
});
