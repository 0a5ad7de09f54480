// Keeps a sandbox's copy of a login and the user's file the same. A refresh usually cancels the old token, so a
// refresh on either side must reach the other.
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { parseJson } from '../../agents/transcripts/json.js';
import { readStart } from '../../agents/transcripts/files.js';
import { readIfPossible } from '../../system/files.js';

export interface LoginCopy {
  original: string;
  /** Directly in a private folder, so the sandbox can replace the file but none of its parents. */
  copy: string;
  /** Holds the original as it was last copied. The sandbox cannot reach it. */
  lastCopied: string;
}

function asObject(text: string): Record<string, unknown> | undefined {
  const value = parseJson(text);
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? { ...value } : undefined;
}

/**
 * What the user's file should hold, given the sandbox's copy. A refresh changes values. A new top-level field could
 * name a command or a URL with settings, so it stays in the sandbox, as do a logout and a half-written file.
 */
export function refreshedLogin(original: string, copy: string): string {
  const [before, after] = [asObject(original), asObject(copy)];
  if (!before) return copy.trim() === '' ? original : copy;
  if (!after) return original;
  const merged = Object.entries(before).map(([key, value]) => [
    key,
    (Object.hasOwn(after, key) ? after[key] : null) ?? value,
  ]);
  const text = JSON.stringify(Object.fromEntries(merged));
  if (text === JSON.stringify(before)) return original;
  return text === JSON.stringify(after) ? copy : text;
}

/** Writes by renaming, so that a symlink which the sandbox left at `path` is replaced instead of followed. */
export function replaceFile(path: string, content: string | Buffer, temporary: string): void {
  writeFileSync(temporary, content, { mode: 0o600 });
  renameSync(temporary, path);
}

/** If both sides changed, the user's wins. */
export function syncLogin({ original, copy, lastCopied }: LoginCopy): void {
  const [current, previous] = [readIfPossible(original), readIfPossible(lastCopied)];
  // The agent outside has emptied the file, and is about to write it.
  if (current === '') return;
  if (current === null) {
    if (previous !== null) for (const path of [copy, lastCopied]) rmSync(path, { force: true });
    return;
  }
  if (current !== previous) {
    replaceFile(copy, current, `${lastCopied}.${process.pid}`);
    writeFileSync(lastCopied, current, { mode: 0o600 });
    return;
  }
  const refreshed = refreshedLogin(current, readStart(copy));
  if (refreshed === current) return;
  // In place: renaming a file over it would remove the mounts that hide it from other sandboxes.
  for (const path of [original, lastCopied]) writeFileSync(path, refreshed, { mode: 0o600 });
}
