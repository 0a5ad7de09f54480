// An agent runs the hooks, plugins and MCP servers that a project's settings name, also when it is not sandboxed.
import { lstatSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathsIn } from '../../agents/transcripts/files.js';
import { isFile } from '../../system/files.js';
import type { GuardedPath } from './agent-files.js';
import { createIfMissing } from './repository.js';

/** Creates the files that an agent would otherwise try to write in a read-only folder. */
export function createProjectFiles(
  folders: readonly string[],
  files: Readonly<Record<string, string>> = {},
): void {
  for (const folder of folders) {
    for (const [name, content] of Object.entries(files))
      createIfMissing({ path: join(folder, name), ifMissing: 'file', content });
  }
}

/**
 * `names` are relative to each of `folders`, and end with / for a folder. Only an existing path can be made read-only,
 * so a missing folder is created. git ignores an empty folder but would commit a file, so a missing file is watched.
 */
export function protectProjectSettings(
  folders: readonly string[],
  names: readonly string[],
): { readOnly: string[]; guarded: GuardedPath[]; files: string[] } {
  const paths = folders.flatMap((folder) =>
    names.map((name) => {
      const path = join(folder, name.replace(/\/$/, ''));
      if (name.endsWith('/')) createIfMissing({ path, ifMissing: 'folder' });
      return path;
    }),
  );
  return {
    files: paths.filter(isFile),
    // An entry may be a symlink to elsewhere in the workspace.
    readOnly: paths.flatMap((path) => [path, ...pathsIn(path)]),
    guarded: paths.flatMap((path): GuardedPath[] => {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      if (!stats) return [{ path }];
      return stats.isSymbolicLink() ? [{ path, link: readlinkSync(path) }] : [];
    }),
  };
}
