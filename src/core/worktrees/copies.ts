// Copies the files listed in `worktree.copy`, and fingerprints them so that later edits can be detected.
import {
  copyFileSync,
  createReadStream,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  type Stats,
  symlinkSync,
} from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { messageOf, systemCodeOf } from '../errors.js';
import { isWithin, nearestRealPath } from '../system/files.js';

/** A copy has this name until it is complete, so a retry can keep every file that exists. */
const PARTIAL_COPY = '.leasemux-copy';

/** Does not follow a symlink. */
export function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(systemCodeOf(error) ?? '')) return undefined;
    throw error;
  }
}

/** Equal for two files with the same content, or two symlinks with the same target. Undefined for anything else. */
export async function fingerprint(path: string): Promise<string | undefined> {
  const entry = entryAt(path);
  if (entry?.isSymbolicLink()) return `link ${readlinkSync(path)}`;
  if (!entry?.isFile()) return undefined;
  const hash = (await import('node:crypto')).createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return `${entry.mode & 0o100 ? 'executable' : 'file'} ${hash.digest('hex')}`;
}

/** The real location of a declared name, or undefined if that is outside the checkout. */
function locate(checkout: string, name: string): string | undefined {
  const given = resolve(checkout, name);
  const path = join(nearestRealPath(dirname(given)), basename(given));
  return isWithin(checkout, path) ? path : undefined;
}

function filesUnder(path: string, entry: Stats): string[] {
  if (!entry.isDirectory()) return entry.isFile() || entry.isSymbolicLink() ? [path] : [];
  // Throws for an entry that is listed but unreadable, so that it is never silently skipped.
  return readdirSync(path).flatMap((name) => filesUnder(join(path, name), lstatSync(join(path, name))));
}

/** The files and symlinks that the names cover, relative to the checkout. */
export function declaredFiles(checkout: string, names: readonly string[]): string[] {
  const paths = names.flatMap((name) => {
    const path = locate(checkout, name);
    const entry = path && entryAt(path);
    return entry ? filesUnder(path, entry) : [];
  });
  return [...new Set(paths)].map((path) => relative(checkout, path)).filter((path) => path !== '.git');
}

/** Never overwrites a file, and never copies from or to a path outside the checkouts. Safe to repeat. */
export async function copyDeclared(
  names: readonly string[],
  from: string,
  to: string,
): Promise<{ copied: [string, string][]; warnings: string[] }> {
  const copied = new Map<string, string>();
  const warnings: string[] = [];

  async function copyFolder(source: string, destination: string): Promise<void> {
    if (entryAt(destination)?.isDirectory() === false) return;
    mkdirSync(destination, { recursive: true, mode: lstatSync(source).mode | 0o700 });
    for (const name of readdirSync(source)) await copyOrWarn(join(source, name), join(destination, name));
  }

  async function copyFile(source: string, destination: string, isLink: boolean): Promise<void> {
    const exists = entryAt(destination) !== undefined;
    if (!exists) {
      const partial = join(dirname(destination), PARTIAL_COPY);
      mkdirSync(dirname(destination), { recursive: true });
      rmSync(partial, { force: true });
      if (isLink) symlinkSync(readlinkSync(source), partial);
      else copyFileSync(source, partial);
      renameSync(partial, destination);
    }
    const copyFingerprint = await fingerprint(destination);
    if (copyFingerprint && (!exists || copyFingerprint === (await fingerprint(source))))
      copied.set(relative(to, destination), copyFingerprint);
  }

  async function copyOrWarn(source: string, destination: string): Promise<void> {
    try {
      const entry = lstatSync(source);
      if (entry.isDirectory()) await copyFolder(source, destination);
      else if (entry.isFile() || entry.isSymbolicLink())
        await copyFile(source, destination, entry.isSymbolicLink());
    } catch (error) {
      warnings.push(`worktree.copy: ${relative(from, source)} was not copied: ${messageOf(error)}`);
    }
  }

  for (const name of names) {
    const [source, destination] = [locate(from, name), locate(to, name)];
    if (!source || !destination)
      warnings.push(`worktree.copy: ${name} is outside the checkout, and was not copied.`);
    else if (!entryAt(source))
      warnings.push(`worktree.copy: ${name} matches no file, so nothing was copied.`);
    else await copyOrWarn(source, destination);
  }
  return { copied: [...copied], warnings };
}
