// Reads and writes the files used by saving.bash, saving.zsh and saving.fish.
import { lstatSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { randomHex } from '../../system/digest.js';
import { makeFolder } from '../../system/files.js';
import type { Folders } from '../folders.js';
import { asHookedShell, type HookedShell, hookedShells } from './quoting.js';
import { encodeSnapshot, latestSnapshot, snapshotFiles } from './snapshots.js';
import { readShellFile } from './state.js';
import { unsavedNames } from './unsaved-names.js';

/** Replaces whatever an earlier shell left at that path, without following symlinks. */
function replaceFile(folders: Folders, name: string, content: string | Buffer): void {
  const path = join(makeFolder(folders.shell), name);
  const temporary = `${path}.${randomHex(8)}`;
  writeFileSync(temporary, content, { mode: 0o600, flag: 'wx', flush: Buffer.isBuffer(content) });
  if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) remove(folders, name);
  renameSync(temporary, path);
}

function remove(folders: Folders, name: string): void {
  rmSync(join(folders.shell, name), { force: true, recursive: true });
}

/** Keeps these variables out of the saved state, from the shell's next `run` on. */
export function addUnsavedNames(folders: Folders, names: readonly string[]): void {
  if (names.length > 0) replaceFile(folders, 'unsaved.more', `${names.join('|')}\n`);
}

/**
 * Makes the shell that is about to start save its state at each prompt. `hiddenVariables` may contain `*`
 * wildcards.
 */
export function enableSaving(folders: Folders, shell: HookedShell, hiddenVariables: readonly string[]): void {
  const isNew = readdirSync(makeFolder(folders.shell)).length === 0;
  const write = (name: string, text: string) =>
    isNew
      ? writeFileSync(`${folders.shell}/${name}`, text, { mode: 0o600, flag: 'wx' })
      : replaceFile(folders, name, text);
  // Its rc file may exec a shell of another kind.
  for (const kind of hookedShells) write(`unsaved.${kind}`, `${unsavedNames(kind, hiddenVariables)}\n`);
  write('launched', shell);
}

/** The last saved state. `cwd` is the shell's logical path, and is not verified. */
export function savedState(folders: Folders): { shell: HookedShell; cwd: string } | null {
  const snapshot = latestSnapshot(folders.shell);
  return snapshot && { shell: snapshot.shell, cwd: snapshot.cwd };
}

/** The kind of shell that was launched, if recorded. Another kind saves the state if the rc file ran `exec`. */
export function launchedShell(folders: Folders): HookedShell | undefined {
  return asHookedShell(readShellFile(join(folders.shell, 'launched'))?.text ?? null);
}

/**
 * Copies the saved state to the shell that is about to start in `to`, which runs it as code. Returns false if
 * there is none.
 */
export function copyState(from: Folders, to: Folders): boolean {
  const snapshot = latestSnapshot(from.shell);
  if (!snapshot) return false;
  const [first, second] = snapshotFiles;
  // The copy serves as the new terminal's state until that saves its own, so a failed start loses nothing.
  replaceFile(to, first, encodeSnapshot({ ...snapshot, serial: 0 }));
  remove(to, second);
  for (const shell of hookedShells) remove(to, `handed.${shell}`);
  replaceFile(to, `handed.${snapshot.shell}`, snapshot.script);
  return true;
}
