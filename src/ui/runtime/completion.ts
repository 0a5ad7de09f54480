import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expandHome } from '../../core/system/environment.js';
import { isDirectory } from '../../core/system/files.js';

function commonPrefix(names: string[]): string {
  const first = Array.from(names[0] ?? '');
  while (!names.every((name) => name.startsWith(first.join('')))) first.pop();
  return first.join('');
}

function entriesOf(directory: string): string[] {
  try {
    return readdirSync(directory);
  } catch {
    return [];
  }
}

/** Completes a directory path up to the longest common prefix of its candidates. */
export function completePath(
  typed: string,
  { cwd, home }: { cwd: string; home: string },
): { text: string; candidates: string[] } {
  if (/(^~|(^|\/)\.\.)$/.test(typed)) return { text: `${typed}/`, candidates: [] };
  const parent = typed.slice(0, typed.lastIndexOf('/') + 1);
  const start = typed.slice(parent.length);
  const directory = resolve(cwd, expandHome(parent, home));
  const candidates = entriesOf(directory)
    .filter(
      (name) =>
        name.startsWith(start) &&
        (start !== '' || !name.startsWith('.')) &&
        isDirectory(join(directory, name)),
    )
    .sort();
  if (candidates.length === 0) return { text: typed, candidates };
  return {
    text: `${parent || './'}${commonPrefix(candidates)}${candidates.length === 1 ? '/' : ''}`,
    candidates,
  };
}
