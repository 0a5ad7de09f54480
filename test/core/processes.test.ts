import { expect } from 'vitest';
import { identify, isProvenDead, ownIdentity } from '../../src/core/system/identity.js';
import { linuxProcesses, parseStat } from '../../src/core/system/linux-processes.js';
import { macosProcesses } from '../../src/core/system/macos-processes.js';
import { test, testWith } from '../support/world.js';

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

testWith('ps')('ps tells what /proc does', ({ world }) => {
  const { pid } = world.start(['sleep', '600']).child;
  const { name, parent, zombie, foregroundGroup } = linuxProcesses.inspect(pid);
  expect(macosProcesses.inspect(pid)).toMatchObject({ pid, name, parent, zombie, foregroundGroup });
  expect(macosProcesses.argv(pid)).toEqual(['sleep', '600']);
});
