// Finds copied files whose content exists nowhere else. git cannot tell, because they are usually ignored.
import { basename, dirname, join } from 'node:path';
import { projectFileNames } from '../config/file-names.js';
import { repositoryOf } from '../config/repository.js';
import { projectFile } from '../config/schema.js';
import { readUserText } from '../config/user-text.js';
import { readYaml } from '../config/yaml-reader.js';
import type { Context } from '../context.js';
import { trustRecords } from '../store/trust-records.js';
import type { Contents } from './contents.js';
import { declaredFiles, entryAt, fingerprint } from './copies.js';
import { readRecord } from './record.js';
import type { Repository } from './repository.js';

export type CopyState = 'unedited' | 'edited' | 'orphaned';

/** All arguments are fingerprints: of the file now, of the file when it was copied, and of its originals now. */
export function copyState(now: string, copied: string | undefined, originals: readonly string[]): CopyState {
  if (originals.includes(now)) return 'unedited';
  if (now !== copied) return 'edited';
  return originals.length > 0 ? 'unedited' : 'orphaned';
}

/** Reading the names runs no command, so the file need not be trusted. */
async function namesIn(path: string, content: string | null): Promise<string[]> {
  return content === null ? [] : ((await readYaml(path, content, projectFile)).worktree?.copy ?? []);
}

/** Copies are made only from a trusted version of the project file, and every such version is stored. */
async function everDeclared(
  context: Context,
  roots: string[],
  { mustBeReadable }: { mustBeReadable: boolean },
): Promise<string[]> {
  const trusted = roots
    .flatMap((root) => trustRecords(context.store, repositoryOf(root), root))
    .map(({ content }) => content);
  const current = roots.flatMap((root) => projectFileNames.map((name) => join(root, name)));
  const results = await Promise.allSettled([
    ...[...new Set(trusted)].map((content) => namesIn(projectFileNames[0], content)),
    ...current.map(async (path) => namesIn(path, readUserText(path))),
  ]);
  return results.flatMap((result) => {
    if (result.status === 'fulfilled') return result.value;
    if (mustBeReadable) throw result.reason;
    return [];
  });
}

/** The top of the checkout, and each package of a monorepo that has its own project file. */
function projectFolders({ tracked }: Contents): Set<string> {
  const projectFiles = tracked.filter((file) => projectFileNames.some((name) => name === basename(file)));
  return new Set(['.', ...projectFiles.map((file) => dirname(file))]);
}

export async function classifyCopies(
  context: Context,
  { main, linked }: Repository,
  path: string,
  contents: Contents,
): Promise<Map<string, CopyState>> {
  const record = readRecord(context, path);
  const mainCheckouts = main.isBare ? linked.map((worktree) => worktree.path) : [main.path];
  const sources = [...new Set([record?.source ?? [], mainCheckouts].flat())].filter((root) => root !== path);
  const names = [...(record?.declared ?? [])];
  for (const folder of projectFolders(contents)) {
    const roots = [path, ...sources].map((checkout) => join(checkout, folder));
    // A package's files are copied only with a record, so its unreadable project file cannot hide a copy.
    const declared = await everDeclared(context, roots, { mustBeReadable: !record && folder === '.' });
    names.push(...declared.map((name) => join(folder, name)));
  }
  // Without a record, any ignored file that the main checkout has too may be a copy.
  const possibleCopies = record
    ? []
    : contents.ignored.filter((file) => sources.some((root) => entryAt(join(root, file))));

  const copied = new Map(record?.copied);
  const managedByGit = new Set([...contents.tracked, ...contents.submodules.map((one) => join(one, '.git'))]);
  const states = new Map<string, CopyState>();
  for (const file of declaredFiles(path, [...new Set([...names, ...possibleCopies])])) {
    const now = managedByGit.has(file) ? undefined : await fingerprint(join(path, file));
    if (now === undefined) continue;
    const originals = await Promise.all(sources.map((root) => fingerprint(join(root, file))));
    states.set(
      file,
      copyState(
        now,
        copied.get(file),
        originals.filter((one) => one !== undefined),
      ),
    );
  }
  return states;
}
