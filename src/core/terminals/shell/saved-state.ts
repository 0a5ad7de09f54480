// Our side of saving.bash, saving.zsh and saving.fish.
import { lstatSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomHex } from '../../system/digest.js';
import { makeFolder } from '../../system/files.js';
import type { Folders } from '../folders.js';
import { type HookedShell, hookedShells } from './quoting.js';
import { encodeSnapshot, latestSnapshot, snapshotFiles } from './snapshots.js';
import { unsavedNames } from './unsaved-names.js';

/** Replaces whatever an earlier shell left under that name, and never writes through a link. */
function replaceFile(folders: Folders, name: string, content: string | Buffer): void {
  const path = join(makeFolder(folders.shell), name);
  const draft = `${path}.${randomHex(8)}`;
  writeFileSync(draft, content, { mode: 0o600, flag: 'wx', flush: Buffer.isBuffer(content) });
  if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) remove(folders, name);
  renameSync(draft, path);
}

function remove(folders: Folders, name: string): void {
  rmSync(join(folders.shell, name), { force: true, recursive: true });
}

/** Makes the shell that is about to start record its state at each prompt. Hidden names may have `*`. */
export function enableSaving(folders: Folders, shell: HookedShell, hiddenVariables: readonly string[]): void {
  replaceFile(folders, `unsaved.${shell}`, `${unsavedNames(shell, hiddenVariables)}\n`);
}

/** What the shell last recorded. `cwd` is as typed, and is only the shell's word. */
export function savedState(folders: Folders): { shell: HookedShell; cwd: string } | null {
  const snapshot = latestSnapshot(folders.shell);
  return snapshot && { shell: snapshot.shell, cwd: snapshot.cwd };
}

/** Gives the state to the shell that is about to start in `to`, which will run it as code. False without any. */
export function copyState(from: Folders, to: Folders): boolean {
  const snapshot = latestSnapshot(from.shell);
  if (!snapshot) return false;
  const [first, second] = snapshotFiles;
  // It stands as the new terminal's state until that has its own, so a start that fails loses nothing.
  replaceFile(to, first, encodeSnapshot({ ...snapshot, serial: 0 }));
  remove(to, second);
  for (const shell of hookedShells) remove(to, `handed.${shell}`);
  replaceFile(to, `handed.${snapshot.shell}`, snapshot.script);
  return true;
}
