// Tracks which of a pane's startup commands have been typed, so that each is typed once even if a process is
// killed. The directory exists while commands are pending. A process claims a command by creating a symlink,
// which is atomic.
import { readdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { systemCodeOf } from '../../errors.js';
import { makeFolder } from '../../system/files.js';
import { ownIdentity, type ProcessIdentity } from '../../system/identity.js';
import type { Folders } from '../folders.js';

interface Claim {
  position: number;
  writer: ProcessIdentity;
  time: number;
}

/** The writer of a claim that `open` made itself. It holds the root's lock meanwhile, and its process may live on. */
export const OPENER = 'open';

const folderOf = ({ root }: Folders) => `${root}/typing`;

/** Holds the text of commands for the moment in which tmux loads it. */
export const pastingFolderOf = ({ root }: Folders) => `${root}/pasting`;

export function endPasting(folders: Folders): void {
  rmSync(pastingFolderOf(folders), { recursive: true, force: true });
}

export function beginTyping(folders: Folders): void {
  makeFolder(folderOf(folders));
}

export function endTyping(folders: Folders): void {
  rmSync(folderOf(folders), { recursive: true, force: true });
}

/** Returns false if another process has claimed the command, or has finished typing. */
export function claimCommand(folders: Folders, position: number, writer = ownIdentity()): boolean {
  try {
    symlinkSync(`${writer} ${Date.now()}`, `${folderOf(folders)}/${position}`);
    return true;
  } catch (error) {
    if (['EEXIST', 'ENOENT'].includes(systemCodeOf(error) ?? '')) return false;
    throw error;
  }
}

export function releaseClaim(folders: Folders, { position }: Pick<Claim, 'position'>): void {
  rmSync(`${folderOf(folders)}/${position}`, { force: true });
}

/** Null if no command is pending. */
export function typingProgress(folders: Folders): { lastClaim?: Claim } | null {
  try {
    const position = readdirSync(folderOf(folders)).length - 1;
    if (position < 0) return {};
    const [writer = '', time] = readlinkSync(`${folderOf(folders)}/${position}`).split(' ');
    return { lastClaim: { position, writer, time: Number(time) } };
  } catch (error) {
    if (systemCodeOf(error) === 'ENOENT') return null;
    throw error;
  }
}
