// zsh and fish with the rc files and plugins that people really have.
import { rmSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { findProgram } from '../../src/core/system/files.js';
import { latestSnapshot } from '../../src/core/terminals/shell/snapshots.js';
import { foldersIn, startShell } from '../support/saving-shell.js';
import { test, testWith } from '../support/world.js';

const fishRc = '.config/fish/config.fish';
const scriptOf = ({ folders }) => latestSnapshot(folders.shell).script.toString();

async function openWith(world, shell, files, ...flags) {
  world.env.SHELL = findProgram(shell, process.env);
  for (const [name, text] of Object.entries(files)) world.write(name, text);
  await world.lmx('open', '-d', world.dir('api'), ...flags);
  const lmx = await world.authority();
  return {
    run: async (name, command) => (await lmx.call('run', { target: `api:${name}`, command })).output.trim(),
    fork: () => lmx.call('fork', { target: 'api:shell', name: 'second' }),
    lmx,
  };
}

const themes = {
  zsh: [
    '.zshrc',
    'draw() { [[ -n $READY ]] || { READY=1; _text=theme }; DRAWN+=x }; precmd_functions=(draw)\n',
    'MINE=1; GONE=1',
    'unset GONE',
  ],
  fish: [
    fishRc,
    `function draw --on-event fish_prompt; set -ga DRAWN x; set -q READY; and return; set -g READY 1; set -g _text theme; end`,
    'set MINE 1; set GONE 1',
    'set -e GONE',
  ],
};

describe.for(['zsh', 'fish'])('%s', (shell) => {
  const [rcFile, theme, ...commands] = themes[shell];

  testWith(shell)("a theme's state is not saved, nor a change that was undone", async ({ world }) => {
    world.write(rcFile, theme);
    const first = await startShell(world, shell, 'first');
    for (const line of commands) await first.enter(line);
    expect(scriptOf(first)).not.toMatch(/READY|DRAWN|GONE/);
    const second = await startShell(world, shell, 'second', { from: first });
    expect(await second.outputOf('echo $_text $MINE')).toBe('theme 1\n');
  });

  test.skipIf(![shell, 'direnv'].every((name) => process.env.CI || findProgram(name, process.env)))(
    "direnv unloads in a fork, and the user's own changes stay",
    async ({ world }) => {
      world.write(rcFile, shell === 'zsh' ? 'eval "$(direnv hook zsh)"' : 'direnv hook fish | source');
      world.write('project/.envrc', 'export DB=project LIST=project:$LIST\n');
      await world.start(['direnv', 'allow', world.path('project')]);
      const first = await startShell(world, shell, 'first');
      for (const line of ['export LIST=before', 'cd project', 'export LIST=inside:$LIST MINE=1'])
        await first.enter(line);
      expect(scriptOf(first)).not.toMatch(/\bDB\b/);

      const ask = (terminal) => terminal.outputOf('echo "$DB,$LIST,$MINE"');
      const second = await startShell(world, shell, 'second', { from: first });
      expect(await ask(second)).toBe('project,inside:project:before,1\n');
      await second.enter('cd ..');
      const third = await startShell(world, shell, 'third', { from: second });
      expect([await ask(second), await ask(third)]).toEqual([',before,1\n', ',before,1\n']);
    },
  );

  testWith(shell)('it stays quiet once the state folder is deleted', async ({ world }) => {
    world.write(
      rcFile,
      shell === 'zsh' ? "PS1='> '" : 'set fish_greeting; function fish_prompt; echo "> "; end',
    );
    const terminal = await startShell(world, shell, 'first');
    for (const folder of [terminal.folders.root, world.state]) rmSync(folder, { recursive: true });
    await terminal.send('export A=1; cd /');
    await expect.poll(terminal.screen).toMatch(/\n>\s*$/);
    await world.tmux('send', '-t', 'first:', 'C-M-S-F12');
    await terminal.send('echo $A');
    await expect.poll(terminal.screen).toMatch(/^> export A=1; cd \/\s*\n> echo \$A\s*\n1\n>\s*$/);
  });

  testWith(shell)(
    'state saved as a difference from the rc files loads, and is saved again',
    async ({ world }) => {
      world.write(rcFile);
      const folders = foldersIn(world, 'old');
      const script = {
        zsh: "builtin cd -q -- '/'\n_lmx_loaded_status=0\nbuiltin eval 'typeset -g OLD=1'\n_lmx_loaded_options+=(noclobber)",
        fish: 'builtin cd /\nset -gu --unpath -- OLD 1',
      }[shell];
      world.write(`${folders.shell}/saved.1`, [1, shell, '/', script, 1, ''].join('\0'));
      const first = await startShell(world, shell, 'first', { from: { folders } });
      const second = await startShell(world, shell, 'second', { from: first });
      expect(await second.outputOf('echo $OLD $PWD')).toBe('1 /\n');
    },
  );
});

testWith('zsh')(
  'zsh keeps its hooks if the rc file locks them, or overwrites them later',
  async ({ world }) => {
    world.write('.zshrc', 'mine() { :; }; typeset -r preexec_functions=(mine); precmd_functions=(mine)\n');
    world.write('again', 'precmd_functions=(mine); MINE=1');
    const first = await startShell(world, 'zsh', 'first');
    await first.enter('source ~/again');
    expect(await first.outputOf('echo ${(t)preexec_functions} $preexec_functions[1]')).toMatch(
      /readonly.* mine/,
    );
    const second = await startShell(world, 'zsh', 'second', { from: first });
    expect(await second.outputOf('echo $MINE')).toBe('1\n');
  },
);

testWith('zsh')("run and a layout's commands wait behind an instant prompt", async ({ world }) => {
  const layout = world.write('api.yml', 'root: ~/api\nname: api\nwindows:\n  - shell: FIRST=typed\n');
  const { run, lmx } = await openWith(
    world,
    'zsh',
    {
      // The rc file discards what is typed while it runs.
      '.zshrc': "stty -icanon; print -n '> '; sleep 1; while read -t -k 1; do :; done; stty icanon\n",
    },
    '--layout',
    layout,
  );
  const { terminal } = await lmx.call('launch', { target: 'api:late', program: ['zsh'] });
  expect(await run('late', 'echo hi')).toBe('hi');
  expect(await world.tmux('capture-pane', '-p', '-t', terminal.paneId)).not.toContain('hooks.zsh');
  await expect.poll(() => run('shell', 'echo $FIRST').catch(() => '')).toBe('typed');
});

for (const [shell, rcFile, next] of [
  ['bash', '.bash_profile', 'zsh'],
  ['zsh', '.zshrc', 'fish'],
]) {
  testWith(next)(`fork and restore work when ${rcFile} execs ${next}`, async ({ world }) => {
    const { run, fork } = await openWith(world, shell, {
      '.zshrc': '',
      [rcFile]: `exec 7>~/log\necho kept >&7\nexport FIRST=${shell}\n[ -n "$GUARD" ] || GUARD=1 exec ${next}\n`,
    });
    await run('shell', 'export MINE=1');
    await fork();
    expect(await run('second', 'echo $FIRST $MINE')).toBe(`${shell} 1`);
    expect(world.readFile('log')).toBe('kept\n');
    await world.lmx('save');
    await world.killServer();
    await world.lmx('restore');
    expect(await run('shell', 'echo $FIRST $MINE')).toBe(`${shell} 1`);
  });
}

testWith('zsh')('a shell is a login shell where tmux would start one', async ({ world }) => {
  const { run, lmx } = await openWith(world, 'zsh', { '.zshrc': '', '.zprofile': 'KIND=login' });
  await lmx.call('launch', { target: 'api:named', program: ['zsh'] });
  await world.tmux('set', '-g', 'default-command', 'zsh');
  await lmx.call('launch', { target: 'api:configured' });
  const kinds = ['shell', 'named', 'configured'].map((name) => run(name, 'echo ${KIND-plain}'));
  expect(await Promise.all(kinds)).toEqual(['login', 'plain', 'plain']);
});
