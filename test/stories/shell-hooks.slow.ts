import { describe, expect } from 'vitest';
import { lastCommandOf, noteDeclaredCommands } from '../../src/core/terminals/shell/last-command.js';
import { latestSnapshot } from '../../src/core/terminals/shell/snapshots.js';
import { startShell, textOnDisk } from '../support/saving-shell.js';
import { test, testWith } from '../support/world.js';

describe.for(['bash', 'zsh', 'fish'])('%s', (shell) => {
  testWith(shell)('the last command keeps its status and duration until another ends', async ({ world }) => {
    world.write('.zshrc');
    const { pid, folders, enter } = await startShell(world, shell, 'first');
    const last = () => lastCommandOf({ pid: Number(pid), folders }, Number(pid));
    expect(last()).toBeUndefined();

    noteDeclaredCommands(folders, 1);
    await enter("sh -c 'sleep 0.2; exit 127'");
    const failed = last();
    expect(failed).toMatchObject({ number: 1, status: 127, isDeclared: true });
    expect(failed.durationMs).toBeGreaterThanOrEqual(199);
    expect(failed.durationMs).toBeLessThan(60_000);

    await enter('');
    expect(last()).toEqual(failed);
    await enter('true');
    expect(last()).toMatchObject({ number: 3, status: 0, isDeclared: false });
  });
});

const setUp = [
  'text=a; list=(a b); declare -A map=([k]=a); empty=(); other=a; declare -n ref=text; alias hi=a; none=',
  'own() { echo a; }; _private() { echo a; }; url=pg://me:hunter2@db',
];
/** Each keeps the names of all variables and functions, or changes nothing else. */
const smallChanges = [
  'text=b',
  'export text',
  'list[1]=c',
  'map[k]=b',
  'export empty',
  'export none',
  'other=b',
  'text=b; declare -n ref=other',
  'alias hi=b',
  'own() { echo b; }',
  '_private() { echo b; }',
  'export -f own',
  'url=pg://db',
  'shopt -s nullglob',
  'set -o vi',
  'set +H',
  'cd /usr',
  'added=1',
  'unset added',
  '_added() { :; }',
  'unset -f _added',
  'readonly other',
  'false',
];

test.for(['', 'PROMPT_COMMAND=:'])('bash saves each small change at once: %s', async (rc, { world }) => {
  world.write('.bashrc', `${rc}\n`);
  const { folders, enter } = await startShell(world, 'bash', 'first');
  for (const line of setUp) await enter(line);
  expect(textOnDisk(folders)).not.toContain('hunter2');
  const script = () => latestSnapshot(folders.shell).script.toString();
  const missed = [];
  for (const line of smallChanges) {
    await enter('true');
    const before = script();
    await enter(line);
    if (script() === before) missed.push(line);
  }
  expect(missed).toEqual([]);
});

test.for(['', 'PROMPT_COMMAND=:'])(
  'bash lists nothing after a command that changed nothing: %s',
  async (rc, { world }) => {
    world.write('.bashrc', `${rc}\n`);
    const { enter } = await startShell(world, 'bash', 'first');
    await enter(`eval "$(declare -f _lmx_list_settings | sed '2a echo listed >>~/work')"; mine=1`);
    expect(world.readFile('work')).toContain('listed');
    world.write('work');
    for (const line of ['true', 'ls /', 'false', '']) await enter(line);
    expect(world.readFile('work')).toBe('');
  },
);

test.for(['', 'set -eu', 'set -o posix'])(
  'bash saves a function of an rc file that is defined again: %s',
  async (rc, { world }) => {
    world.write('helpers.sh', 'one() { echo old; }\ntwo() { echo old; }\n');
    world.write('.bashrc', `. ~/helpers.sh\n${rc}\n`);
    const { folders, enter, outputOf } = await startShell(world, 'bash', 'first');
    const script = () => latestSnapshot(folders.shell).script.toString();
    await enter('declare -n loose; declare -a list; declare -n element=list[1]');
    await enter('one() { echo typed; }');
    expect(script()).toContain('echo typed');

    world.write('helpers.sh', 'one() { echo typed; }\ntwo() { echo edited; }\n');
    await enter('true');
    await enter('. ~/helpers.sh');
    expect(script()).toContain('echo edited');
    expect(await outputOf('echo $BASHOPTS $SHELLOPTS')).not.toMatch(/extdebug|functrace|errtrace/);
  },
);
