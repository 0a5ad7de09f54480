import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { layoutFileNames, projectFileNames } from '../config/file-names.js';
import type { Context } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { expandHome } from '../system/environment.js';
import { isDirectory, isExecutable, isWithin, realPathOrNull } from '../system/files.js';

const words = (text: string) => text.trim().split(/\s+/);

const workspaceMarkers = words(`
  package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.lock
  pnpm-workspace.yaml lerna.json nx.json turbo.json rush.json Cargo.lock go.work go.sum poetry.lock
  uv.lock pdm.lock Pipfile.lock Gemfile.lock composer.lock mix.lock flake.lock pubspec.lock
  settings.gradle settings.gradle.kts WORKSPACE.bazel MODULE.bazel .hg .jj`);

const manifests = words(`
  package.json deno.json deno.jsonc Cargo.toml go.mod pyproject.toml setup.py setup.cfg requirements.txt
  Pipfile Gemfile composer.json mix.exs pom.xml build.gradle build.gradle.kts build.sbt build.zig
  CMakeLists.txt meson.build Package.swift pubspec.yaml stack.yaml dune-project deps.edn flake.nix`);

/** Resolves `given` to a real path. Throws unless it is a directory that a shell can start in. */
export function realDirectory(given: string, { cwd, home }: { cwd: string; home: string }): string {
  // Not normalized with `resolve`, because `..` after a symlink means the parent of the link's target.
  const literal = given.startsWith('/') ? given : `${cwd}/${given}`;
  const path = realPathOrNull(literal) ?? realPathOrNull(resolve(cwd, expandHome(given, home)));
  const problem = !path
    ? 'does not exist'
    : !isDirectory(path)
      ? 'is not a directory'
      : !isExecutable(path)
        ? 'cannot be entered'
        : null;
  if (path && !problem) return path;
  throw new LeasemuxError(
    'workspace_unavailable',
    `${resolve(cwd, expandHome(given, home))} ${problem}.`,
    'Check the path, or create the directory first.',
  );
}

function isGitTopLevel(directory: string): boolean {
  const git = join(directory, '.git');
  // `.git` is a file in a linked worktree or a submodule.
  return existsSync(join(git, 'HEAD')) || (existsSync(git) && statSync(git).isFile());
}

/** Finds the root of the project that contains `directory`, which must be a real path. */
export function findProject(directory: string, home: string): string | undefined {
  const realHome = realPathOrNull(home) ?? home;
  const ancestors: string[] = [];
  for (let folder = directory; !isWithin(folder, realHome); folder = dirname(folder)) {
    ancestors.push(folder);
    if (isGitTopLevel(folder)) break;
  }
  const nearestWith = (names: readonly string[]) =>
    ancestors.find((folder) => names.some((name) => existsSync(join(folder, name))));
  return (
    nearestWith([...projectFileNames, ...layoutFileNames]) ??
    ancestors.find(isGitTopLevel) ??
    nearestWith(workspaceMarkers) ??
    nearestWith(manifests)
  );
}

export function findRoot(
  given: string,
  { cwd, home, exact }: { cwd: string; home: string; exact?: boolean },
): string {
  const directory = realDirectory(given, { cwd, home });
  return exact ? directory : (findProject(directory, home) ?? directory);
}

/** The workspace root for a directory given by the caller. */
export function rootFor(
  { cwd, paths }: Context,
  { dir = '.', exact }: { dir?: string; exact?: boolean } = {},
): string {
  return findRoot(dir, { cwd, home: paths.home, exact });
}
