import { execFileSync } from 'node:child_process';
import { rmSync, symlinkSync, truncateSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { isSecretName } from '../../src/core/redact.js';
import { enableSaving, copyState, savedState } from '../../src/core/terminals/shell/saved-state.js';
import { foldersIn, startShell, textOnDisk } from '../support/saving-shell.js';
import { test, testWith } from '../support/world.js';

const rc = `PS1='$ '; export FROM_RC=left-alone-$$ DROPPED=1 PRIVATE=1 RC_TOKEN=hunter2 RC_URL=x://u:hunter2@h
rc_own() { echo left-alone; }; rc_gone() { :; }; rc_changed() { echo old; }; alias rc_alias=true printf='printf --'
`;
const changes = [
  `plain=$'it\\'s\\n"é" $x !'; export shared=1; readonly fixed=2; typeset -i count=3; list=(a 'b c' '')`,
  'typeset -A map; map[k]="v w"; unset DROPPED; typeset +x PRIVATE; PATH=/new:$PATH; status_=1; code=2',
  `own() { echo "$1" $'\\036lmx'; }; rc_changed() { echo new; }; unset -f rc_gone; unalias rc_alias`,
  `alias hi='echo "it is"' echo='echo aliased'; set -o noclobber -o pipefail; IFS=:`,
];
const questions = `typeset -p plain shared fixed count list map DROPPED PRIVATE PATH code IFS OLDPWD;
  typeset -f own rc_own rc_changed rc_gone; alias; set -o`.replace('\n', '');

const shells = {
  bash: {
    rcFile: ['.bashrc', rc],
    changes: [
      ...changes,
      'declare -n ref=plain; export -f own; shopt -s extglob nullglob; status=5; set -o vi',
      'matches() { case $1 in +(a|b)) : ;; esac; }',
      'shopt -u extglob',
    ],
    questions: `${questions}; declare -p ref status; declare -F own matches; declare -px -F; shopt`,
  },
  zsh: {
    rcFile: ['.zshrc', rc],
    changes: [
      ...changes,
      "typeset -T TIED tied; tied=(a b); alias -g G='| cat'; alias -s txt=cat; setopt rc_quotes no_nomatch",
      'autoload -Uz zmv; typeset -F real=1.5; typeset -H quiet=1; setopt ksh_arrays sh_word_split',
    ],
    questions: `${questions}; typeset -p TIED tied real; alias -s; whence -w zmv; print $quiet`,
  },
  fish: {
    rcFile: [
      '.config/fish/config.fish',
      `set fish_greeting; set -gx FROM_RC left-alone-$fish_pid; set -gx DROPPED 1; set -gx PRIVATE 1
      set -gx RC_TOKEN hunter2; set -gx RC_URL x://u:hunter2@h
      function rc_own; echo left-alone; end; function rc_gone; end; function rc_changed; echo old; end`,
    ],
    changes: [
      `set plain "it's"\\n'"é" $x'; set -x shared 1; set list a 'b c' '' -n; set none; set --path places a:b`,
      'set -e DROPPED; set -gu PRIVATE 1; set -p PATH /new; alias hi "echo it is"',
      'function own -a word; echo $word; end; function rc_changed; echo new; end; functions -e rc_gone',
      'function ll; echo mine; end; functions -c fish_prompt old_prompt; function fish_prompt; old_prompt; end',
    ],
    questions:
      `set -S plain shared list none places DROPPED PRIVATE PATH; functions -q old_prompt; echo $status;
      functions --no-details own rc_own rc_changed rc_gone hi ll fish_prompt`.replace('\n', ''),
  },
};

const names =
  `API_KEY monkey GH_TOKEN mySecret DB_PASSWORD passwd PASSPHRASE CREDENTIALS Authorization PASS DB_PWD
  GH_PAT_2 auth1 x9pat PATTERN COMPASS AUTHOR MYPWD bypass_it`.split(/\s+/);

describe.for(Object.keys(shells))('%s', (shell) => {
  const { rcFile, changes, questions } = shells[shell];
  const assign = (name, value) => (shell === 'fish' ? `set -x ${name} ${value}` : `export ${name}=${value}`);

  testWith(shell)('its state survives a fork, and then a crash', async ({ world }) => {
    world.write(...rcFile);
    const cwd = world.path("li nk's é");
    symlinkSync(world.dir('real'), cwd);
    const first = await startShell(world, shell, 'first');
    for (const line of [`cd "${cwd}"`, ...changes]) await first.enter(line);
    const ask = (terminal) => terminal.outputOf(`pwd; ${questions}`);
    const answers = await ask(first);
    expect(answers).toContain(cwd);
    expect(savedState(first.folders)).toEqual({ shell, cwd });
    expect(textOnDisk(first.folders)).not.toContain('left-alone');

    await first.send('cd /; cat');
    const second = await startShell(world, shell, 'second', { from: first });
    expect(await ask(second)).toBe(answers);

    await world.killServer();
    const third = await startShell(world, shell, 'third', { from: second, saves: false });
    expect(await ask(third)).toBe(answers);
  });

  testWith(shell)('secrets, hidden names and managed names stay off the disk', async ({ world }) => {
    world.write(...rcFile);
    const terminal = await startShell(world, shell, 'first', { hidden: ['EXACT', 'CORP_*', 'a) oops;;'] });
    const unsaved = ['EXACT', 'CORP_ID', 'LEASEMUX_X', '_LMX_X', '_lmx_x', 'TMUX_X', 'SSH_X', 'DIRENV_DIFF'];
    await terminal.enter([...names, 'EXACTLY'].map((name) => assign(name, `is-${name}-`)).join('; '));
    await terminal.enter(unsaved.map((name) => assign(name, 'hunter2')).join('; '));
    await terminal.enter(
      `${assign('DB', 'pg://me:hunter2@db/x')}; ${assign('CDPATH', 'pg://me:hunter2@db')}`,
    );
    await terminal.enter(`alias db='psql pg://me:hunter2@db'; ${assign('SITE', 'http://me@host:80/')}`);

    const text = textOnDisk(terminal.folders);
    expect(text).not.toContain('hunter2');
    expect(text).toContain('is-EXACTLY-');
    expect(text).toContain('http://me@host:80/');
    expect(names.filter((name) => !text.includes(`is-${name}-`))).toEqual(names.filter(isSecretName));
  });

  testWith(shell)('nothing is saved unless it is enabled, or by a nested shell', async ({ world }) => {
    world.write(...rcFile);
    const off = await startShell(world, shell, 'off', { saves: false });
    await off.enter(assign('MINE', '1'));
    expect(savedState(off.folders)).toBeNull();
    expect(copyState(off.folders, foldersIn(world, 'next'))).toBe(false);

    const outer = await startShell(world, shell, 'outer');
    await outer.send(shell);
    await expect.poll(() => world.readFile(`${outer.folders.shell}/state.${outer.pid}`)).toMatch(/^busy/);
    // This loads the hooks into the nested shell.
    await expect
      .poll(() => world.lmx('run', 'outer', 'cd /').catch(() => null))
      .toMatchObject({ exitCode: 0 });
    await world.lmx('run', 'outer', 'true');
    expect(savedState(outer.folders)).toEqual({ shell, cwd: world.home });
  });
});

describe.for(['bash', 'zsh'])('%s', (shell) => {
  testWith(shell)(
    'saving disturbs nothing, and the exit code comes back under set -eu',
    async ({ world }) => {
      world.write(shells[shell].rcFile[0], "PS1='$ '\n");
      const lines = [
        "trap 'echo trapped' ERR; set -aeuE; [[ abc =~ b ]]; sleep 60 & job=$!",
        ': last',
        'echo "$_ $(($! == job)) ${BASH_REMATCH-}${MATCH-} $-"; jobs; trap; history',
        "sh -c 'exit 7' && :",
        'echo "code $?"; env | wc -c | wc -c',
        "sh -c 'exit 9' && :",
      ];
      const screenAfterLines = async (terminal) => {
        for (const line of lines) await terminal.enter(line);
        await expect.poll(terminal.screen).toMatch(/exit 9.*\n\$\s*$/);
        return (await terminal.screen()).replace(/\[1\] \d+/, '');
      };
      const plain = await startShell(world, shell, 'plain', { saves: false });
      const saving = await startShell(world, shell, 'saving');
      expect(await screenAfterLines(saving)).toBe(await screenAfterLines(plain));

      const second = await startShell(world, shell, 'second', { from: saving });
      const third = await startShell(world, shell, 'third', { from: second });
      await expect.poll(third.screen).toMatch(/^\$\s*$/);
      expect(await third.outputOf('echo $? $-')).toMatch(/^9 (?=.*e)(?=.*u)/);
    },
  );
});

test('strict options in the rc file, and a folder that has gone, stop nothing', async ({ world }) => {
  world.write('.bashrc', "PS1='$ '; set -aeuC; shopt -s nocasematch nullglob failglob; set +o history\n");
  const first = await startShell(world, 'bash', 'first');
  expect(textOnDisk(first.folders)).not.toMatch(/builtin (set [-+]o|unset -)/);
  await first.enter(`cd ${world.dir('gone')}; kept=$'\\xff*'; set -x`);
  rmSync(world.path('gone'), { recursive: true });

  const second = await startShell(world, 'bash', 'second', { from: first });
  expect(await second.screen()).not.toMatch(/kept|builtin|_lmx_(save|return)/);
  expect(await second.outputOf('printf "%q %s\\n" "$kept" "$PWD"')).toContain(`\n$'\\377*' ${world.home}\n`);
});

test('only a whole, regular file of bounded size counts, and nothing is written through a link', ({
  world,
}) => {
  const [from, to] = [foldersIn(world, 'from'), foldersIn(world, 'to')];
  const snapshot = (serial, cwd) => [serial, 'bash', cwd, ': script', serial, ''].join('\0');
  const newer = `${from.shell}/saved.0`;
  world.write(`${from.shell}/saved.1`, snapshot(9, '/older'));
  world.write(newer, snapshot(10, '/newer'));
  expect(savedState(from).cwd).toBe('/newer');

  for (const spoil of [
    () => world.write(newer, snapshot(10, '/newer').slice(0, -2)),
    () => world.write(newer, snapshot(10, 'relative')),
    () => truncateSync(world.write(newer, snapshot(10, '/newer')), 2 ** 30),
    () => symlinkSync(world.write('elsewhere', snapshot(10, '/newer')), newer),
    () => execFileSync('mkfifo', [newer]),
  ]) {
    rmSync(newer);
    spoil();
    expect(savedState(from).cwd).toBe('/older');
  }

  const outside = world.write('outside', 'as it was');
  for (const name of ['unsaved.bash', 'handed.bash', 'saved.0']) symlinkSync(outside, `${to.shell}/${name}`);
  enableSaving(to, 'bash', []);
  expect(copyState(from, to)).toBe(true);
  expect(world.readFile(outside)).toBe('as it was');
  // No shell has started there, and the state is not lost, even if the folder is used again.
  expect(copyState(to, to)).toBe(true);
  expect(savedState(to)).toEqual({ shell: 'bash', cwd: '/older' });
});
