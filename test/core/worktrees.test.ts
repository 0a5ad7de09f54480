import { expect, test } from 'vitest';
import { branchesFor, suggestBranch } from '../../src/core/format/branch-name.js';
import { agentToStart } from '../../src/core/worktrees/agent-step.js';
import { planBranch } from '../../src/core/worktrees/branch.js';
import { copyState } from '../../src/core/worktrees/edited-copies.js';
import { candidatePaths } from '../../src/core/worktrees/location.js';
import { setupProgram } from '../../src/core/worktrees/setup.js';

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

test.for([
  ['Fix the redirect after login', [], 'fix-redirect-after-login'],
  ["\n\nPlease don't drop `returnTo`!\nDetails follow", [], 'dont-drop-returnto'],
  ['--force ../HEAD.lock @{1}', [], 'force-head-lock-1'],
  ['Fix https://example.com/api/issues/42', [], 'fix-42'],
  ['Größe prüfen', [], 'größe-prüfen'],
  ['do it', [], 'do-it'],
  ['x'.repeat(99), [], 'x'.repeat(32)],
  ['Fix', ['fix/login', 'fix-2'], 'fix-3'],
  [' ?! 🎉', [], ''],
])('the branch for the prompt %j', ([prompt, taken, branch]) => {
  expect(suggestBranch(prompt, taken)).toBe(branch);
});

test('several agents get a branch each', () => {
  expect(branchesFor('fix', ['claude'])).toEqual(['fix']);
  expect(branchesFor('fix', ['pi', 'codex', 'pi'])).toEqual(['fix-pi', 'fix-codex', 'fix-pi-2']);
});

test.for([
  ['/home/me/code/api', {}, '/home/me/code/api-fix-a'],
  ['/home/me/api.git', { isBare: true }, '/home/me/api-fix-a'],
  ['/home/me/api/.bare', { isBare: true }, '/home/me/api/fix-a'],
  ['/home/me/api/.bare', { isBare: true, preferred: '/trees' }, '/trees/api-fix-a'],
  ['/home/me/.dotfiles', { isBare: true }, '/home/me/dotfiles-fix-a'],
  ['/home/me/.config/nvim', {}, '/home/me/worktrees/nvim-fix-a'],
  ['/home/me', {}, '/home/me/worktrees/me-fix-a'],
  ['/srv/app/.git/modules/lib', {}, '/home/me/worktrees/lib-fix-a'],
  ['/srv/app/vendor/lib', { superproject: '/srv/app' }, '/srv/app-lib-fix-a'],
  ['/srv/.homes/me/api', { home: '/srv/.homes/me' }, '/srv/.homes/me/api-fix-a'],
])('where a worktree of %s goes, with %j', ([path, { isBare = false, ...more }, expected]) => {
  expect(candidatePaths({ main: { path, isBare }, home: '/home/me', ...more }, 'fix/a')[0]).toBe(expected);
});

test('a retry keeps the options of the pending agent, and another request replaces it', () => {
  const pending = { name: 'claude', prompt: 'Fix it', profile: 'boxed', args: ['-v'] };
  expect(agentToStart(pending, { name: 'claude', args: ['-v'] })).toBe(pending);
  for (const other of [{ name: 'codex' }, { name: 'claude', unattended: true }])
    expect(agentToStart(pending, other)).toBe(other);
});

test('the setup runs in bash, and in sh for a shell with another syntax', () => {
  expect(setupProgram([], { SHELL: '/bin/bash' })[0]).toBe('/bin/bash');
  expect(setupProgram([], { SHELL: process.execPath })[0]).toBe('/bin/sh');
});
