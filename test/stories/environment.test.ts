// Which environment variables a terminal inherits.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { environmentOf, processes } from '../../src/core/system/processes.js';
import { findProgram } from '../../src/core/system/files.js';
import { test } from '../support/world.js';

const awkward = (mark) => ({
  LINES_OF_TEXT: `${mark}\nunset A;\nB="1"; export B;\n`,
  QUOTES: `${mark} ' " \\ \` ~ é \x1b[1m`,
  FORMATS: `${mark} #{pid} #(false) ## $HOME %H ;`,
  // Text that looks like the escapes which tmux 3.4 and 3.5a add to their output.
  ESCAPES: `${mark} \\$HOME \\\\$HOME \${A} $1 \\n \\033 \r\t\x07`,
  LARGE: `${mark}é`.repeat(900),
  EMPTY: '',
  // Also the name of one of tmux's formats.
  host: mark,
  // As bash itself formats it.
  'BASH_FUNC_greet%%': `() {  echo ${mark}\n}`,
});

/** The environment that the pane's own program was started with. */
async function variablesIn(world, pane) {
  const pid = Number(await world.ask(pane, '#{pane_pid}'));
  await expect.poll(() => processes.inspect(pid).name).toMatch(/^(bash|cat)$/);
  return environmentOf(pid);
}

const split = (world, session) =>
  world.tmux('split-window', '-dP', '-F', '#{pane_id}', '-t', `=${session}:`, 'cat', '-');

test("each workspace and launch has its caller's variables, whose values are logged nowhere", async ({
  world,
}) => {
  const tmux = findProgram('tmux', world.env);
  // Not sh, which drops exported functions.
  world.write(
    `${world.root}/bin/tmux`,
    `#!${world.env.SHELL} -p\necho "$*" >>~/arguments; exec ${tmux} "$@"`,
    0o755,
  );
  world.write('.tmux.conf', 'set-environment -g FROM_CONF yes\nset-environment -g STAGE default\n');
  const [first, opener, launcher] = ['zq-first', 'zq-opener', 'zq-launcher'].map(awkward);

  await world.lmx('open', world.dir('billing'), { env: { ...first, STAGE: 'production', ONLY_FIRST: '1' } });
  await world.lmx('open', world.dir('api'), { env: { ...opener, ONLY_OPENER: '1', GPG_TTY: '/dev/pts/9' } });
  const { terminal } = await world.lmx('launch', 'api:job', '--', 'cat', {
    env: { ...launcher, ONLY_LAUNCHER: '1', TERM: 'vt52' },
  });

  expect(await variablesIn(world, '%0')).toMatchObject({ ...first, STAGE: 'production', FROM_CONF: 'yes' });
  const onlyNames = (variables) => Object.keys(variables).filter((name) => /^(ONLY_|GPG_TTY)/.test(name));
  for (const pane of ['%1', await split(world, 'api')]) {
    const variables = await variablesIn(world, pane);
    expect(variables).toMatchObject({ ...opener, STAGE: 'default', FROM_CONF: 'yes', TMUX_PANE: pane });
    expect(onlyNames(variables)).toEqual(['ONLY_OPENER']);
  }
  const launched = await variablesIn(world, terminal.paneId);
  expect(launched).toMatchObject({
    ...launcher,
    FROM_CONF: 'yes',
    TERM: await world.ask('%0', '#{default-terminal}'),
  });
  expect(onlyNames(launched)).toEqual(['ONLY_LAUNCHER']);

  await world.lmx('run', 'api:shell', 'true');
  const stored = readdirSync(world.state, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'));
  // Some versions of tmux show their log only while a client is attached.
  await world.attach('%0');
  const logged = await world.tmux('show-messages');
  expect(logged).toMatch(/new-session/);
  expect([world.readFile('arguments'), logged, ...stored].filter((text) => text.includes('zq-'))).toEqual([]);
  expect(await world.tmux('show-environment', '-gh')).toBe('');
  expect(await world.tmux('show', '-g', 'update-environment')).not.toMatch(/ONLY_|QUOTES/);
});

test('a value over the size that a tmux client can send arrives whole', async ({ world }) => {
  await world.open('web');
  const [opened, launched] = ['é', '😀'].map((letter) => ({ HUGE: letter.repeat(25_000) }));
  await world.lmx('open', world.dir('api'), { env: opened });
  await world.lmx('launch', 'api:job', '--', 'cat', { env: launched });
  expect(await variablesIn(world, '%2')).toMatchObject(launched);
  for (const pane of ['%1', await split(world, 'api')])
    expect(await variablesIn(world, pane)).toMatchObject(opened);
});

test("a layout's variables win over those of the opener and of a launcher", async ({ world }) => {
  world.write('api/.tmuxp.yaml', 'environment: { DB: api }\nwindows: [{ panes: [null, null] }]');
  await world.lmx('trust', world.path('api'));
  await world.lmx('open', world.path('api'), { env: { DB: 'other', STAGE: 'test' } });
  await world.lmx('launch', 'api:job', '--', 'cat', { env: { DB: 'other', STAGE: 'live' } });
  expect(await variablesIn(world, '%1')).toMatchObject({ DB: 'api', STAGE: 'test' });
  expect(await variablesIn(world, '%2')).toMatchObject({ DB: 'api', STAGE: 'live' });
});

test("a workspace that an agent opens has nobody's secrets", async ({ world }) => {
  await world.lmx('open', world.dir('web'), { env: { MY_TOKEN: 'x' } });
  await world.as('bot')('open', world.dir('api'), { env: { AGENT_KEY: 'x', STAGE: 'test' } });
  const variables = await variablesIn(world, '%1');
  expect([variables.MY_TOKEN, variables.AGENT_KEY, variables.STAGE]).toEqual([undefined, undefined, 'test']);
});

test("a fork has its source's variables, whoever makes it", async ({ world }) => {
  await world.open();
  await world.lmx('launch', 'api:source', { env: { STAGE: 'test' } });
  await world.lmx('fork', 'api:source', 'copy', { env: { STAGE: 'live' } });
  expect((await variablesIn(world, '%2')).STAGE).toBe('test');
});
