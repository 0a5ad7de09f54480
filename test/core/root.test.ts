import { expect } from 'vitest';
import { safeName } from '../../src/core/workspaces/identity.js';
import { findRoot } from '../../src/core/workspaces/root.js';
import { parseTarget } from '../../src/core/workspaces/target.js';
import { test } from '../support/world.js';

test.for([
  ['a project file beats the git top level', ['a/.git/HEAD', 'a/b/.leasemux.yaml'], 'a/b'],
  ['but not from above it', ['a/.leasemux.yaml', 'a/b/.git/HEAD'], 'a/b'],
  ['git beats a lockfile', ['a/.git/HEAD', 'a/b/yarn.lock'], 'a'],
  ['a linked worktree is its own root', ['a/.git/HEAD', 'a/b/.git'], 'a/b'],
  ['a lockfile beats a nearer manifest', ['a/pnpm-workspace.yaml', 'a/b/package.json'], 'a'],
  ['the nearest manifest counts', ['a/go.mod', 'a/b/Cargo.toml'], 'a/b'],
  ['the home directory never does', ['.git/HEAD', 'package.json', '../yarn.lock'], 'a/b/c'],
])('%s', ([, files, root], { world }) => {
  for (const file of files) world.write(file);
  expect(findRoot(world.dir('a/b/c'), { cwd: '/', home: world.home })).toBe(world.path(root));
});

test.for([
  ['api', 'api'],
  ['my.app: v2', 'my-app-v2'],
  ['-n', 'n'],
  ['.dotfiles', 'dotfiles'],
  ['cafe\u0301', 'café'],
  ['❤️', 'fallback'],
  ['%7', '7'],
])('the folder %j is named %j', ([folder, name]) => {
  expect(safeName(folder, 'fallback')).toBe(name);
});

test.for([
  ['%7', { kind: 'pane', paneId: '%7' }],
  ['api', { kind: 'workspace', workspace: 'api' }],
  [':dev', { kind: 'terminal', workspace: null, terminal: 'dev' }],
  ['api:%7', { kind: 'terminal', workspace: 'api', terminal: '%7' }],
])('the target %j', ([text, target]) => {
  expect(parseTarget(text)).toEqual(target);
});
