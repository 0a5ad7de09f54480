import { rmSync } from 'node:fs';
import { expect } from 'vitest';
import { findProgram } from '../../src/core/system/files.js';
import { installedHooks, startWithHooks } from '../../src/core/terminals/shell/hooks.js';
import { failureOf, test, testWith } from '../support/world.js';

/** Opens a workspace whose bash reads `rc`, whether or not it is a login shell. */
async function openWith(world, rc) {
  world.write('.bashrc', `PS1='$ '\n${rc}\n`);
  world.write('.bash_profile', '. ~/.bashrc\n');
  await world.lmx('open', world.dir('api'));
  return async (command, name = 'shell') =>
    (await world.lmx('run', `api:${name}`, command, '--timeout', '20s')).output;
}
const screenOf = async (world) => (await world.lmx('read', 'api:shell')).text;
const type = (world, ...keys) => world.tmux('send', '-t', 'api:', ...keys);

testWith('direnv')("a fork has the user's changes, and direnv still unloads its own", async ({ world }) => {
  world.write('api/.envrc', 'export DATABASE=production REGION=north; PATH_add tools');
  world.write('.config/direnv/direnv.toml', `[whitelist]\nprefix = ["${world.home}"]\n`);
  const run = await openWith(world, 'eval "$(direnv hook bash)"');
  await run('cd ..');
  await run('PATH=/mine:$PATH');
  await run('cd api');
  await run('REGION=south');
  await world.lmx('fork', 'api:shell', 'second');
  await world.lmx('fork', 'api:second', 'third');
  const question = 'echo "$DATABASE $REGION $PATH"';
  expect(await run(question, 'third')).toMatch(/^production south [^:]*tools:\/mine:(?!.*api\/tools)/);
  await run('cd ..', 'third');
  expect(await run(question, 'third')).toMatch(/^ {2}\/mine:(?!.*api\/tools)/);
});

test('a theme that sets itself up at the first prompt does so again in a fork', async ({ world }) => {
  const run = await openWith(
    world,
    `draw() { [[ $READY ]] || { READY=1 _text=theme; eval "part() { echo $$; }"; }; PS1="$_text> " PS0= PS2=; }
    PROMPT_COMMAND=draw`,
  );
  await run('mine() { echo kept; }');
  await world.lmx('fork', 'api:shell', 'second');
  expect(await run('echo $_text $(($(part) == $$)); mine', 'second')).toBe('theme 1\nkept\n');
});

testWith('zsh')('an rc file that execs zsh can be forked, and keeps its redirections', async ({ world }) => {
  world.write('.zshrc');
  const run = await openWith(world, 'exec 7>~/opened\n[ -t 0 ] && exec zsh');
  await run('COLOUR=green; echo through >&7');
  expect(world.readFile('opened')).toBe('through\n');
  await world.lmx('fork', 'api:shell', 'second');
  expect(await run('echo $COLOUR $ZSH_NAME', 'second')).toBe('green zsh\n');
});

test.for(['PROMPT_COMMAND=: PS0 PS2', 'PS1'])(
  'run and fork work with readonly %s',
  async (names, { world }) => {
    const run = await openWith(world, `readonly ${names}`);
    await run('COLOUR=green');
    await world.lmx('fork', 'api:shell', 'second');
    expect(await run('echo $COLOUR', 'second')).toBe('green\n');
    await type(world, 'echo "open', 'Enter');
    await world.screenShowing('api:shell', /open\n>/);
    expect(await failureOf(run('true'))).toMatchObject({ code: 'draft_present' });
  },
);

test.for(['', 'export PROMPT_COMMAND PS2'])(
  'prompt hooks see what the command left: %s',
  async (more, { world }) => {
    const run = await openWith(
      world,
      `PROMPT_COMMAND='echo "saw $? \${PIPESTATUS[*]} $_"' PS2='more '; ${more}`,
    );
    await run('true');
    await world.lmx('send', 'api:shell', ': last; (exit 3) | (exit 4)');
    await world.screenShowing('api:shell', /saw 4 3 4 last/);
    expect(await world.lmx('wait', 'api:shell', '--exit')).toMatchObject({ exitCode: 4 });
    const child = await run(`printf 'echo "a\\nb"\\n' | bash --norc -i 2>&1 | cat`);
    expect([/saw 0/.test(child), /more /.test(child), /_lmx/.test(child)]).toEqual([!!more, !!more, false]);
  },
);

test.for([
  ['BLE_VERSION=0.4 _ble_attached=1', /ble\.sh/],
  ['readonly PROMPT_COMMAND PS1', /read-only PROMPT_COMMAND/],
  [`readonly PROMPT_COMMAND='PS1="$ "'`, /read-only PROMPT_COMMAND/],
  ...(findProgram('script', process.env)
    ? [['[ "$INNER" ] || INNER=1 exec script -q /dev/null', /script, .* second terminal/]]
    : []),
])('run names the cause, and types nothing: %s', async ([rc, cause], { world }) => {
  const run = await openWith(world, rc);
  await world.screenShowing('api:shell', /\$/);
  expect((await failureOf(run('true'))).message).toMatch(cause);
  expect((await screenOf(world)).trim()).toBe('$');
});

test('the shell stays quiet once the state folder is deleted', async ({ world }) => {
  const run = await openWith(world, 'PROMPT_COMMAND=:');
  await run('clear');
  rmSync(world.state, { recursive: true });
  await type(world, 'C-M-S-F12', 'clear', 'Enter', 'a=1', 'Enter', 'echo "b', 'Enter', '"$a', 'Enter');
  const screen = () => world.tmux('capture-pane', '-p', '-t', 'api:');
  await expect.poll(screen).toMatch(/\n1\n\$\s*$/);
  expect(await screen()).not.toMatch(/bash:|lmx|No such/);
});

test('a bash that cannot report its line still runs commands, and keeps a draft', async ({ world }) => {
  const run = await openWith(world, '');
  // Takes the branches for bash 3.2, and removes what that version lacks.
  await run(
    `_lmx_version=302 PS0= PS2='> '; unset PROMPT_COMMAND _lmx_saver; bind -r '\\e[24;8~'; _lmx_bind`,
  );
  expect(await run('echo $((6 * 7))')).toBe('42\n');
  for (const [keys, shown] of [
    [['half'], /half/],
    [['C-u', 'echo "open', 'Enter'], /open\n>/],
  ]) {
    await type(world, ...keys);
    await world.screenShowing('api:shell', shown);
    expect(await failureOf(run('true'))).toMatchObject({ code: 'draft_present' });
  }
});

test('doctor names an old bash and an old agent', async ({ world }) => {
  world.env.SHELL = world.write('old/bash', '#!/bin/sh\necho "GNU bash, version 3.2.57(1)-release"', 0o755);
  const examine = async (version) => {
    world.program('codex', `echo codex-cli ${version}`);
    const { checks } = JSON.parse((await world.cli(['doctor', '--json'])).stdout);
    return Object.fromEntries(checks.map(({ name, status, detail }) => [name, `${status}: ${detail}`]));
  };
  expect(await examine('0.99.0')).toMatchObject({
    shells: expect.stringMatching(/^warning: bash 3\.2.*cannot be forked/),
    agents: expect.stringMatching(/^warning: .*codex 0\.99\.0 is too old/),
  });
  expect((await examine('1.0.0')).agents).toMatch(/^ok/);
});

test("a login bash keeps its opener's PATH, and reads .bashrc if there is no profile", async ({ world }) => {
  world.write('.bashrc', 'FROM_RC=yes');
  await world.open();
  const { output } = await world.lmx('run', 'api:shell', 'shopt -q login_shell && echo "$FROM_RC $PATH"');
  expect(output).toContain(`yes ${world.env.PATH}`);
});

test('a login bash reads the same files, and has the same settings, as one without hooks', async ({
  world,
}) => {
  world.write('.bashrc', 'READ+=bashrc');
  world.write('.profile', 'READ+=profile');
  world.write('.bash_login', 'READ+=login');
  world.write('.bash_logout', 'echo "logout $READ" >>~/$NAME');
  const { args, env } = startWithHooks('bash', installedHooks(world), world.dir('shell'), world.env, true);
  const question = `echo $HISTFILE $SHLVL $- $SHELLOPTS $BASHOPTS $ENV $(printenv HISTFILE) >~/$NAME; logout`;
  for (const [name, argv] of Object.entries({
    plain: ['bash', '-l'],
    hooked: [...Object.entries(env).map((pair) => pair.join('=')), 'bash', ...args],
  })) {
    await world.tmux('new', '-d', '-s', name, 'env', `NAME=${name}`, 'ENV=mine', ...argv);
    await world.tmux('send', '-t', `${name}:`, question, 'Enter');
    await expect.poll(() => world.readFile(name)).toMatch(/logout login\n$/);
  }
  expect(world.readFile('hooked')).toBe(world.readFile('plain'));
});
