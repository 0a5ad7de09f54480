import { expect, test } from 'vitest';
import { planBranch } from '../../src/core/worktrees/branch.js';
import { copyState } from '../../src/core/worktrees/edited-copies.js';

const refs = {
  remotes: ['fork', 'origin', 'upstream'],
  defaultRemote: 'origin',
  upstreams: new Map([['refs/heads/main', 'refs/remotes/origin/main']]),
  commits: new Map(
    Object.entries({
      'refs/heads/main': 'a',
      'refs/heads/origin/literal': 'a',
      'refs/remotes/origin/main': 'b',
      'refs/remotes/upstream/main': 'c',
      'refs/remotes/fork/main': 'a',
      'refs/remotes/origin/review': 'd',
      'refs/remotes/fork/review': 'e',
      'refs/remotes/fork/solo': 'f',
      'refs/remotes/fork/both': 'g',
      'refs/remotes/upstream/both': 'h',
    }),
  ),
};

test.each([
  ['main', { kind: 'local', name: 'main' }],
  ['fix/login', { kind: 'new', name: 'fix/login' }],
  ['origin/literal', { kind: 'local', name: 'origin/literal' }],
  ['fork/main', { kind: 'local', name: 'main' }],
  ['origin/main', { kind: 'local', name: 'main', warning: expect.stringContaining('origin/main') }],
  ['review', { kind: 'remote', name: 'review', remoteBranch: 'origin/review', commit: 'd' }],
  ['fork/review', { kind: 'remote', name: 'review', remoteBranch: 'fork/review', commit: 'e' }],
  ['remotes/fork/solo', { kind: 'remote', name: 'solo', remoteBranch: 'fork/solo', commit: 'f' }],
  ['refs/remotes/fork/solo', { kind: 'remote', name: 'solo', remoteBranch: 'fork/solo', commit: 'f' }],
  ['refs/heads/main', { kind: 'local', name: 'main' }],
  ['solo', { kind: 'remote', name: 'solo', remoteBranch: 'fork/solo', commit: 'f' }],
])('worktree add %s', (given, plan) => expect(planBranch(refs, given)).toEqual(plan));

test.each([
  ['origin/typo', 'no remote branch'],
  ['upstream/main', 'does not track it'],
  ['both', '2 remotes'],
])('worktree add %s is refused', (given, message) => expect(() => planBranch(refs, given)).toThrow(message));

test.each([
  ['as it was copied', 'a', 'a', ['a'], 'unedited'],
  ['whose original has changed', 'a', 'a', ['b'], 'unedited'],
  ['whose original is gone', 'a', 'a', [], 'orphaned'],
  ['that was edited', 'b', 'a', ['a'], 'edited'],
  ['that was edited and copied back', 'b', 'a', ['b'], 'unedited'],
  ['that was added', 'a', undefined, [], 'edited'],
  ['with no record, equal to its original', 'a', undefined, ['a'], 'unedited'],
  ['with no record, unlike its original', 'a', undefined, ['b'], 'edited'],
])('a copy %s', (_, now, copied, originals, state) => expect(copyState(now, copied, originals)).toBe(state));
