import { readdirSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { findProgram } from '../../src/core/system/files.js';
import { processes } from '../../src/core/system/processes.js';
import { sendSignal } from '../../src/core/system/terminate.js';
import { failureOf, test, testWith } from '../support/world.js';

const rcFiles = {
  bash: [
    '.bashrc',
    "sleep 0.5; greet() { echo from-rc; }; PROMPT_COMMAND='printf \"\\e]0;title\\a\"'; PS1='\\[\\e[32m\\]top\\n> \\[\\e[0m\\]'\n",
  ],
  zsh: [
    '.zshrc',
    "sleep 0.5; greet() { echo from-rc; }; precmd() { print -n '\\e]0;title\\a' }; PS1=$'%F{green}top\\n> %f'; RPS1=right\n",
  ],
  fish: [
    '.config/fish/config.fish',
    "sleep 0.5; set fish_greeting; function greet; echo from-rc; end; function fish_prompt; echo top; echo '> '; end\n",
  ],
};

const everywhere = [
  ['greet', 'from-rc\n', 0],
  ['printf abc', 'abc', 0],
  ["sh -c 'echo out; echo err >&2; exit 7'", 'out\nerr\n', 7],
  ['echo one # a comment\necho two', 'one\ntwo\n', 0],
  ["echo \"it's !! é项\" 'a\\b'", "it's !! é项 a\\b\n", 0, ['bash', 'fish']],
  ['printf "%s\\n" "it\'s !! é项\t."', "it's !! é项\t.\n", 0],
  ["printf '\\033[31mred\\033[0m \\033]7701;0123456789;end=9\\007\\033]133;D;9\\007x\\r\\n'", 'red x\r\n', 0],
  ["printf '%0500d\\n' 0", `${'0'.repeat(500)}\n`, 0],
  ["cat <<'EOF'\n\t$HOME !x\nEOF", '\t$HOME !x\n', 0, ['bash', 'zsh']],
  ['kept=yes; own() { echo $kept; }; cd /', '', 0, ['bash', 'zsh']],
  ['set kept yes; function own; echo $kept; end; cd /', '', 0, ['fish']],
  ['own; pwd', 'yes\n/\n', 0],
];

const ways = {
  launched: (world) => world.lmx('open', world.dir('api')),
  foreign: (world) => world.tmux('new-session', '-d', '-s', 'api', `exec ${world.env.SHELL}`),
};

describe.for(Object.keys(rcFiles))('%s', (shell) => {
  testWith(shell).for(Object.keys(ways))(
    'a %s shell with a slow rc file gives exact answers, and keeps a draft',
    async (way, { world }) => {
      world.env.SHELL = findProgram(shell, process.env);
      world.write(...rcFiles[shell]);
      world.write('.bash_profile', '. ~/.bashrc');
      await ways[way](world);
      const run = (command, ...flags) => world.lmx('run', 'api', command, ...flags);

      for (const [command, output, exitCode, only = [shell]] of everywhere) {
        if (only.includes(shell))
          expect(await run(command)).toMatchObject({ reason: 'exited', output, exitCode, exact: true });
      }
      expect((await run('echo "unclosed')).exitCode).toBeGreaterThan(0);
      expect(await run('sleep 0.1 &')).toMatchObject({ reason: 'exited', exitCode: 0 });

      expect((await run('sleep 30', '--timeout', '200ms')).reason).toBe('timeout');
      await expect.poll(() => world.ask('%0', '#{pane_current_command}')).toBe('sleep');
      await world.lmx('send', 'api', '--keys', 'C-c');
      expect((await world.lmx('wait', 'api', '--exit')).exitCode).toBe(130);

      await world.lmx('send', 'api', 'echo half', '--no-enter');
      expect((await failureOf(run('true'))).code).toBe('draft_present');
      await world.lmx('send', 'api', '--', '-typed');
      expect((await world.lmx('wait', 'api', '--match', '^half-typed$')).reason).toBe('matched');
      expect(await run('exit 5')).toMatchObject({ reason: 'terminal_exited', exitCode: 5 });
      expect(world.readFile(rcFiles[shell][0])).toBe(rcFiles[shell][1]);
    },
  );
});

test('a draft in a shell without hooks stays as it is, also an unfinished command with hooks', async ({
  world,
}) => {
  await world.tmux('new-session', '-d', '-s', 'api');
  await world.screenShowing('api', /\S/);
  await world.tmux('send-keys', '-t', '%0', 'echo mine');
  expect((await failureOf(world.lmx('run', 'api', 'true'))).code).toBe('draft_present');
  await world.lmx('send', 'api', '!');
  await world.screenShowing('api', /^mine!$/m);

  await world.lmx('run', 'api', 'true');
  await world.lmx('send', 'api', 'for x in 1; do');
  expect((await failureOf(world.lmx('run', 'api', 'true'))).code).toBe('draft_present');
});

test("the CLI passes on the command's output and status, and has 124 and 125 for its own", async ({
  world,
}) => {
  await world.open();
  expect(await world.cli(['run', 'api', 'printf out; (exit 3)'])).toEqual({
    status: 3,
    stdout: 'out',
    stderr: '',
  });
  expect(await world.screenShowing('api', 'out')).toContain('printf out; (exit 3)');
  expect((await world.cli(['run', 'api', 'sleep 30', '--timeout', '100ms'])).status).toBe(124);
  expect(await failureOf(world.lmx('run', 'api', 'true'))).toMatchObject({
    code: 'terminal_busy',
    status: 125,
  });
  expect((await world.cli(['run', 'api'])).status).toBe(125);
  expect(await failureOf(world.lmx('wait', 'api', '--exit', '--timeout', '100ms'))).toMatchObject({
    code: 'timeout',
    status: 124,
  });
});

test("the user's pipe stays, and the output then comes from the screen", async ({ world }) => {
  await world.open();
  await world.tmux('pipe-pane', '-t', '%0', `cat >${world.path('pane.log')}`);
  expect(await world.lmx('run', 'api', "printf '%0200d\\nend' 0; false")).toMatchObject({
    output: `${'0'.repeat(200)}\nend`,
    exitCode: 1,
    exact: false,
  });
  expect(await world.lmx('run', 'api', 'seq 5000')).toMatchObject({ truncated: true, exitCode: 0 });
  await world.lmx('send', 'api', 'echo still-$((1 + 1))');
  await expect.poll(() => world.readFile('pane.log')).toContain('still-2');
});

test('run goes on after exec and in a nested shell, in vi mode, and when set -e ends the nested shell', async ({
  world,
}) => {
  await world.open();
  const run = (command) => world.lmx('run', 'api', command);
  for (const change of ['exec bash', 'bash']) {
    expect((await run(change)).reason).toBe('waiting_for_input');
    expect(await run('echo again')).toMatchObject({ output: 'again\n', exact: true });
  }
  await run('unset PROMPT_COMMAND PS0');
  await world.lmx('send', 'api', 'read -e -p "name? " x');
  expect((await failureOf(run('true'))).code).toBe('terminal_busy');
  await world.lmx('send', 'api', 'me');
  await run('set -o vi');
  await world.lmx('send', 'api', '--keys', 'Escape 0');
  expect(await run('set -e; false')).toMatchObject({ reason: 'exited', exitCode: 1 });
  expect((await run('echo alive')).output).toBe('alive\n');
});

test('a program that a signal ends has its status, and keeps its first line', async ({ world }) => {
  await world.open();
  await world.lmx('launch', 'api:job', '--', 'sh', '-c', 'echo first; exec sleep 600');
  await world.lmx('signal', 'api:job', 'TERM');
  expect((await world.lmx('wait', 'api:job', '--exit')).exitCode).toBe(143);
  await world.screenShowing('api:job', /^first/);
});

test('wait --match finds its place again after the history has overflowed or was cleared', async ({
  world,
}) => {
  world.write('.tmux.conf', 'set -g history-limit 100\n');
  await world.open();
  await world.lmx('run', 'api', 'seq 300; echo OLD');
  const waitFor = (pattern, timeout = '20s') =>
    world.lmx('wait', 'api', '--match', pattern, '--timeout', timeout);
  expect((await waitFor('^17$')).match).toBe('17');
  for (const command of ['seq 1001 1060', 'clear; seq 1001 1010']) {
    await world.lmx('send', 'api', `${command} # OLD`);
    expect((await waitFor('^1001\\n1002$')).reason).toBe('matched');
    expect((await failureOf(waitFor('OLD', '500ms'))).code).toBe('timeout');
  }
  expect((await failureOf(waitFor('('))).code).toBe('bad_input');
});

test('the library example runs', async ({ world }) => {
  const { stdout } = await world.start(
    [process.execPath, `${import.meta.dirname}/../../examples/run-a-command.js`],
    { cwd: world.dir('api') },
  );
  expect(stdout).toBe(`hello from ${world.path('api')} (exit 0)\n`);
});

const rawOutputs = (world) =>
  readdirSync(world.state, { recursive: true }).filter((path) => path.endsWith('/early'));

test('a shell that closes its pane still gives its output and status to a recorder that lags', async ({
  world,
}) => {
  await world.open();
  await world.tmux('new-session', '-d', '-s', 'keep');
  world.program('tmux', `${findProgram('tmux', process.env)} "$@"; status=$?; echo >>~/looks; exit $status`);
  const running = world.lmx('run', 'api', 'until [ -e ~/go ]; do sleep 0.02; done; echo last; exit 5');
  const recorder = () =>
    processes.all().find(({ pid }) => {
      const [program, script, directory] = processes.argv(pid);
      return (
        program === process.execPath && script?.endsWith('recorder.cjs') && directory.startsWith(world.home)
      );
    })?.pid;
  await expect.poll(recorder).toBeDefined();
  await expect.poll(() => rawOutputs(world)).toEqual([]);
  const pid = recorder();
  process.kill(pid, 'SIGSTOP');
  world.cleanups.push(() => sendSignal(pid, 'SIGKILL'));

  world.write('go');
  await expect.poll(world.sessions).toEqual(['keep']);
  // The caller asks tmux several times a second, and stops once it has seen that the pane is gone.
  let looks;
  await expect.poll(() => looks === (looks = world.readFile('looks')), { interval: 400 }).toBe(true);
  process.kill(pid, 'SIGCONT');
  expect(await running).toMatchObject({
    reason: 'terminal_exited',
    exitCode: 5,
    output: expect.stringMatching(/^last\n/),
  });
});

test('a quick run and a slow one leave no recorder, no pipe and no raw output', async ({ world }) => {
  await world.open();
  for (const command of [
    'echo done',
    'sleep 0.5; echo done',
    'for i in $(seq 200); do printf "\\r"; sleep 0.001; done >/dev/tty; echo done',
  ]) {
    expect((await world.lmx('run', 'api', command)).output).toMatch(/^\r*done\n$/);
    await expect.poll(() => world.ask('%0', '#{pane_pipe}')).toBe('0');
    expect(rawOutputs(world)).toEqual([]);
  }
});
