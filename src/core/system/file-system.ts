import { statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import { executeBlocking } from './execute.js';
import { isWithin, nearestRealPath, readIfPossible, realPathOrNull } from './files.js';

export interface FileSystem {
  /** `unknown` includes FUSE and a virtual machine's shared folders, which may be either of the others. */
  kind: 'local' | 'network' | 'unknown';
  /** Its name in the mount table, such as `nfs4`. */
  type?: string;
}

export interface Mount extends FileSystem {
  path: string;
}

const MOUNT_TIMEOUT_MS = 5000;

// Every command looks at the mounts, and compiling regular expressions would take longer than all the rest.
const localTypes =
  'ext2 ext3 ext4 xfs btrfs bcachefs zfs f2fs jfs nilfs2 reiserfs overlay tmpfs ramfs rootfs'.split(' ');
const networkTypes = [
  ...'nfs nfs4 cifs smb3 smbfs afpfs afs webdav ceph lustre gpfs beegfs panfs wekafs gfs2 ocfs2'.split(' '),
  ...'fuse.sshfs fuse.glusterfs fuse.ceph-fuse fuse.juicefs'.split(' '),
];

function kindOf(type: string, isLocal: boolean): FileSystem['kind'] {
  if (networkTypes.includes(type)) return 'network';
  return isLocal ? 'local' : 'unknown';
}

const unescapePath = (path: string) =>
  path.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(parseInt(octal, 8)));

/** Parses Linux's /proc/self/mounts, which writes a space in a path as `\040`. */
export function parseProcMounts(table: string): Mount[] {
  return table.split('\n').flatMap((line) => {
    const [, path, type, options] = line.split(' ', 4);
    if (!path || !type || options === undefined) return [];
    const kind = kindOf(type, localTypes.includes(type));
    return { path: path.includes('\\') ? unescapePath(path) : path, type, kind };
  });
}

/** Parses the output of macOS's `mount`: `/dev/disk3s5 on /System/Volumes/Data (apfs, local, journaled)`. */
export function parseMountOutput(output: string): Mount[] {
  return [...output.matchAll(/^.*? on (\/.*) \(([^()]+)\)$/gm)].map(([, path = '', flags = '']) => {
    const [type = '', ...options] = flags.split(', ');
    return { path, type, kind: kindOf(type, options.includes('local')) };
  });
}

/** The deepest mount that contains `path`. Of several at one path, the last hides the others. */
export function mountContaining(mounts: readonly Mount[], path: string): FileSystem {
  const containing = mounts.filter((mount) => path.startsWith(mount.path) && isWithin(mount.path, path));
  return containing.sort((a, b) => a.path.length - b.path.length).at(-1) ?? { kind: 'unknown' };
}

const nearestExisting = (path: string): string => realPathOrNull(path) ?? nearestExisting(dirname(path));

function fileSystemOnMac(path: string): FileSystem {
  try {
    // macOS always starts from a local disk, so the usual case needs no process.
    if (statfsSync(nearestExisting(path)).type === statfsSync('/').type) return { kind: 'local' };
    const { stdout } = executeBlocking('/sbin/mount', [], { env: {}, timeoutMs: MOUNT_TIMEOUT_MS });
    // A folder such as /Users is mounted below the data volume, and that prefix is not part of its real path.
    const mounts = parseMountOutput(stdout.replaceAll(' on /System/Volumes/Data/', ' on /'));
    const found = mountContaining(mounts, nearestRealPath(path));
    return found === mountContaining(mounts, '/') ? { kind: 'unknown' } : found;
  } catch {
    return { kind: 'unknown' };
  }
}

/** The file system that holds the absolute `path`, or that would hold it if it were created. */
export function fileSystemOf(path: string): FileSystem {
  if (process.platform === 'darwin') return fileSystemOnMac(path);
  return mountContaining(parseProcMounts(readIfPossible('/proc/self/mounts') ?? ''), nearestRealPath(path));
}
