// `open` types a shell's first command itself if the prompt comes soon, and otherwise a helper does. So that the
// choice does not depend on the machine's load, these tests hold `open` back until the prompts are there.
import { readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { findProgram } from '../../src/core/system/files.js';
import { test } from '../support/world.js';

const names = ['a', 'b', 'c'];
const quoted = `it's "$((1 + 1))" #{pane_id} ; \\; é`;

/** `onWrite` is a shell command that runs before the tmux client that pastes, and `afterWrite` after it. */
async function open(world, commandsFor, { onWrite = ':', afterWrite = ':' } = {}) {
  const windows = names.map((name) => ({
    window_name: name,
    panes: [{ name, shell_command: commandsFor(name) }],
  }));
  world.write('api/.leasemux.yaml', JSON.stringify({ windows }));
  await world.lmx('trust', 'api');
  const tmux = findProgram('tmux', world.env);
  const shim = `#!/bin/sh
case "$*" in
  *after-split-window*)
    for name in ${names.join(' ')}; do
      until '${tmux}' -S '${world.socket}' capture-pane -pt api:$name | grep -q '^[$]'; do sleep 0.05; done
    done ;;
  *paste-buffer*)
    echo write >>~/writes
    if mkdir ~/first 2>/dev/null; then
      ${onWrite}
      '${tmux}' "$@"; status=$?
      ${afterWrite}
      exit $status
    fi ;;
esac
exec '${tmux}' "$@"`;
  world.write('shim/tmux', shim, 0o755);
  return world.cli(['open', 'api', '-d'], { env: { PATH: `${world.path('shim')}:${world.env.PATH}` } });
}

const ran = (world) => names.map((name) => world.readFile(name));
const twice = (name) => [`echo 1 >>~/${name}`, `echo 2 >>~/${name}`];

test('one tmux client types the commands of all panes, exactly, and each is journaled', async ({ world }) => {
  await open(world, (name) => `cat >>~/${name} <<'END'\n${quoted}\nEND`);
  await expect.poll(() => ran(world)).toEqual(names.map(() => `${quoted}\n`));
  expect(world.readFile('writes')).toBe('write\n');
  const sends = (await world.events()).filter(({ action }) => action === 'send');
  expect(sends.map(({ terminal, outcome }) => `${terminal} ${outcome}`).sort()).toEqual(
    names.map((name) => `api:${name} submitted`),
  );
  expect(await world.tmux('list-buffers')).toBe('');
  const left = readdirSync(`${world.state}/terminals`, { recursive: true });
  expect(left.filter((path) => /typing|pasting/.test(path))).toEqual([]);
});

test('a pane that is leased just before the write gets its commands after the release', async ({ world }) => {
  await open(world, twice, {
    onWrite: `lmx --socket '${world.socket}' --as holder lease acquire api:b >/dev/null </dev/null`,
  });
  await expect.poll(() => ran(world)).toEqual(['1\n2\n', '', '1\n2\n']);
  await world.as('holder')('lease', 'release', 'api:b');
  await expect.poll(() => ran(world)).toEqual(['1\n2\n', '1\n2\n', '1\n2\n']);
});

test('a pane that closes just before the write does not stop the others', async ({ world }) => {
  await open(world, twice, { onWrite: `tmux -S '${world.socket}' kill-pane -t api:a` });
  await expect.poll(() => ran(world)).toEqual(['', '1\n2\n', '1\n2\n']);
});

test.for([
  ['before', { onWrite: 'kill -KILL $PPID; exit' }, ''],
  ['after', { afterWrite: 'kill -KILL $PPID' }, '1\n'],
])('an open that is killed %s the write is finished by the retry', async ([, steps, first], { world }) => {
  await open(world, twice, steps);
  await expect.poll(() => ran(world)).toEqual([first, first, first]);
  for (const name of names) await world.lmx('wait', `api:${name}`, '--status', 'idle');
  expect((await world.lmx('open', 'api')).warnings).toEqual([]);
  await expect.poll(() => ran(world)).toEqual(names.map(() => '1\n2\n'));
  // A command that was typed twice would run before this one.
  for (const name of names) await world.lmx('run', `api:${name}`, `echo end >>~/${name}`);
  expect(ran(world)).toEqual(names.map(() => '1\n2\nend\n'));
  const left = readdirSync(`${world.state}/terminals`, { recursive: true });
  expect(left.filter((path) => /typing|pasting/.test(path))).toEqual([]);
});

test.for([
  ['dash', 'dash', ''],
  ['bash with editing turned off', 'bash', 'set +o emacs'],
])('a shell without a line editor gets its commands: %s', async ([, shell, rc], { world }) => {
  world.write('.bashrc', `${rc}\n`);
  const windows = [{ window_name: 'a', panes: [{ shell, shell_command: twice('a') }] }];
  world.write('api/.leasemux.yaml', JSON.stringify({ windows }));
  await world.lmx('trust', 'api');
  await world.lmx('open', 'api', '-d');
  await expect.poll(() => world.readFile('a')).toBe('1\n2\n');
});
