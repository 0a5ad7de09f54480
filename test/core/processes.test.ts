import { expect } from 'vitest';
import { identify, isProvenDead, ownIdentity } from '../../src/core/system/identity.js';
import { linuxProcesses, parseStat } from '../../src/core/system/linux-processes.js';
import { macosProcesses } from '../../src/core/system/macos-processes.js';
import { parsePs, splitCommandLine } from '../../src/core/system/ps-output.js';
import { test, testOnLinux } from '../support/world.js';

test('a pid alone proves nothing', async ({ world }) => {
  const [pid, start, boot, namespace] = ownIdentity().split('.');
  expect(isProvenDead(ownIdentity())).toBe(false);
  expect(isProvenDead([pid, Number(start) + 1, boot, namespace].join('.'))).toBe(true);
  expect(isProvenDead([pid, start, 'abc', namespace].join('.'))).toBe(true);
  expect(isProvenDead([pid, Number(start) + 1, boot, 1].join('.'))).toBe(false);

  const sleeper = world.start(['sleep', '600']);
  const identity = identify(sleeper.child.pid);
  sleeper.child.kill();
  await sleeper;
  expect(isProvenDead(identity)).toBe(true);
});

test("a process's name cannot shift its other fields", () => {
  expect(parseStat('12 (a) Z (b) S 3 4 5 6 7')).toMatchObject({
    pid: 12,
    name: 'a) Z (b',
    parent: 3,
    zombie: false,
  });
});

testOnLinux('ps tells what /proc does', ({ world }) => {
  const { pid } = world.start(['sleep', '600']).child;
  const { name, parent, zombie, foregroundGroup } = linuxProcesses.inspect(pid);
  expect(macosProcesses.inspect(pid)).toMatchObject({ pid, name, parent, zombie, foregroundGroup });
  expect(macosProcesses.argv(pid)).toEqual(['sleep', '600']);
  expect(macosProcesses.variable(pid, 'TERM')).toBe('xterm-256color');
  expect(macosProcesses.variable(pid, 'ABSENT')).toBeUndefined();
  expect(macosProcesses.children(process.pid)).toContain(pid);
  expect(macosProcesses.cwd(pid)).toBe(world.home);
});

test("rows in the format of Apple's ps give each process its terminal's session", () => {
  const rows = parsePs(`
  500   400   500   510 Ss   ttys001  zsh              Tue Mar  3 09:05:01 2026     -zsh
  505     1   504   510 T    ttys001  My App           Tue Mar  3 09:05:02 2026     /A/My App -x
  510   500   510   510 Z+   ttys001  cat              Tue Mar  3 09:05:03 2026     <defunct>
  600     1   600     0 Ss   ??       agent            Tue Mar  3 09:05:04 2026     agent
`);
  expect(rows).toMatchObject([
    { pid: 500, session: 500, foregroundGroup: 510, startTime: String(Date.UTC(2026, 2, 3, 9, 5, 1)) },
    { name: 'My App', parent: 1, session: 500, stopped: true, commandLine: '/A/My App -x' },
    { zombie: true, commandLine: '' },
    { session: null },
  ]);
});

test.for([
  [['node', '/a b/claude', '--resume']],
  [['/bin/bash', '--rcfile', '/c d/start.bash', '-i']],
  [['fish', '-C', "source '/c d/hooks.fish'; source x", '-l']],
  [['git', '-C', 'folder', 'status']],
])('the argv %j is recovered from ps', ([argv]) => {
  expect(splitCommandLine(argv.join(' '), (path) => path === '/a b/claude')).toEqual(argv);
});
