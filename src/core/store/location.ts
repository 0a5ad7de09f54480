// Machines that share a home each get a folder of their own, for the store and for the files that belong to its
// records. No database then depends on locks between machines, and no machine judges another's processes.
import { cpSync, existsSync, lstatSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LeasemuxError, messageOf } from '../errors.js';
import { fileSystemOf } from '../system/file-system.js';
import { makeFolder } from '../system/files.js';
import { machineKey } from '../system/machine.js';
import { Store, STORE_FILE } from './store.js';

/** Whether this machine runs that instance of a tmux server at that socket. */
export type IsRunningHere = (socket: string, instance: string) => boolean;

/** What is known about the store at the top of the state folder, which predates the machines' folders. */
interface OriginalStore {
  /** It records a tmux server that is running on this machine. */
  isInUseHere: boolean;
  /** Another machine has kept it. */
  isTaken: boolean;
}

/**
 * Running shells and older processes use the original by its path, so the machine that runs them keeps it. A
 * machine with nothing running may have made it before a reboot, so it gets a copy unless the maker is known.
 */
function startingPoint({ isInUseHere, isTaken }: OriginalStore): 'original' | 'copy' | 'empty' {
  if (isTaken) return isInUseHere ? 'copy' : 'empty';
  return isInUseHere ? 'original' : 'copy';
}

const databaseFiles = ['', '-wal', '-journal'].map((suffix) => STORE_FILE + suffix);
const recordFolders = [
  'terminals',
  'scripts',
  'worktrees',
  'agent-profiles',
  'ports',
  'reviews',
  'discarded',
];

const machinesFolder = (state: string) => join(state, 'machines');

/** Contains one empty file, which is named after the machine that has kept the original store. */
const ownerFolder = (state: string) => join(machinesFolder(state), 'owner');

function copyExisting(names: readonly string[], from: string, to: string): void {
  // Sockets and pipes cannot be copied, and a running terminal may remove a file at any time.
  const filter = (path: string) => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats !== undefined && !stats.isSocket() && !stats.isFIFO();
  };
  for (const name of names.filter((one) => existsSync(join(from, one))))
    cpSync(join(from, name), join(to, name), { recursive: true, preserveTimestamps: true, filter });
}

/** Fills a temporary folder and renames it to `path`. If another process was first, its folder stays. */
function createAtomically(path: string, fill: (temporary: string) => boolean): void {
  const temporary = mkdtempSync(`${path}.new-`);
  try {
    if (fill(temporary)) renameSync(temporary, path);
  } catch (error) {
    if (!existsSync(path)) throw error;
  } finally {
    rmSync(temporary, { recursive: true, force: true });
  }
}

function recordsRunningServer(folder: string, isRunningHere: IsRunningHere): boolean {
  const store = new Store(folder, '');
  try {
    return store
      .all<{ server: string; instance: string }>(
        "SELECT DISTINCT server, json_extract(details, '$.instance') AS instance FROM saved_workspaces",
      )
      .some(({ server, instance }) => isRunningHere(server, instance));
  } finally {
    store.close();
  }
}

function adoptOriginal(state: string, machine: string, isRunningHere: IsRunningHere): void {
  const owner = ownerFolder(state);
  createAtomically(join(makeFolder(machinesFolder(state)), machine), (folder) => {
    // Inspect a copy, because another machine may have the original open with a write-ahead log.
    copyExisting(databaseFiles, state, folder);
    const isInUseHere = recordsRunningServer(folder, isRunningHere);
    const start = startingPoint({ isInUseHere, isTaken: existsSync(owner) });
    if (start === 'original') {
      createAtomically(owner, (temporary) => {
        writeFileSync(join(temporary, machine), '');
        return true;
      });
    }
    if (existsSync(join(owner, machine))) return false;
    if (start === 'empty') for (const name of databaseFiles) rmSync(join(folder, name), { force: true });
    else copyExisting(recordFolders, state, folder);
    return true;
  });
}

function folderOfMachine(state: string, machine: string, isRunningHere: IsRunningHere): string {
  const own = join(machinesFolder(state), machine);
  const hasKeptOriginal = () => existsSync(join(ownerFolder(state), machine));
  if (!hasKeptOriginal() && !existsSync(own) && existsSync(join(state, STORE_FILE))) {
    try {
      adoptOriginal(state, machine, isRunningHere);
    } catch (error) {
      if (existsSync(ownerFolder(state))) throw error;
      // Decide next time. If the original is damaged or read-only, using it gives the usual diagnosis.
      return state;
    }
  }
  return hasKeptOriginal() ? state : own;
}

/** The folder for this machine's store. It is the state folder itself, unless machines may share that. */
export function storeFolder(state: string, isRunningHere: IsRunningHere): string {
  // Once machines have folders, they apply everywhere: the file server sees the same home as a local disk.
  if (fileSystemOf(state).kind !== 'network' && !existsSync(machinesFolder(state))) return state;
  try {
    return folderOfMachine(state, machineKey(), isRunningHere);
  } catch (error) {
    throw new LeasemuxError(
      'store_unavailable',
      `Cannot set up this machine's store in ${state}: ${messageOf(error).replace(/\.$/, '')}.`,
      'Retry, or set XDG_STATE_HOME to a directory on a local disk.',
    );
  }
}
