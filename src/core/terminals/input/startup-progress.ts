// Which of a pane's start-up commands have been typed, so that each is typed once whoever is killed meanwhile.
// The folder exists while some are due. A typist claims a command with a symlink, which only one process can create.
import { readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { systemCodeOf } from '../../errors.js';
import { makeFolder } from '../../system/files.js';
import { ownIdentity, type ProcessIdentity } from '../../system/identity.js';
import type { Folders } from '../folders.js';

export interface Claim {
  position: number;
  typist: ProcessIdentity;
  time: number;
}

const folderOf = ({ root }: Folders) => `${root}/typing`;

export function beginTyping(folders: Folders): void {
  makeFolder(folderOf(folders));
}

export function endTyping(folders: Folders): void {
  rmSync(folderOf(folders), { recursive: true, force: true });
}

/** False if another typist has claimed the command, or has finished. */
export function claimCommand(folders: Folders, position: number): boolean {
  try {
    symlinkSync(`${ownIdentity()} ${Date.now()}`, `${folderOf(folders)}/${position}`);
    return true;
  } catch (error) {
    if (['EEXIST', 'ENOENT'].includes(systemCodeOf(error) ?? '')) return false;
    throw error;
  }
}

export function releaseClaim(folders: Folders, { position }: Claim): void {
  rmSync(`${folderOf(folders)}/${position}`, { force: true });
}

/** Null if no command is due. */
export function typingProgress(folders: Folders): { lastClaim?: Claim } | null {
  try {
    const position = readdirSync(folderOf(folders)).length - 1;
    if (position < 0) return {};
    const [typist = '', time] = readlinkSync(`${folderOf(folders)}/${position}`).split(' ');
    return { lastClaim: { position, typist, time: Number(time) } };
  } catch (error) {
    if (systemCodeOf(error) === 'ENOENT') return null;
    throw error;
  }
}
