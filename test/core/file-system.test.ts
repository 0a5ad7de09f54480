import { expect, test } from 'vitest';
import { mountContaining, parseMountOutput, parseProcMounts } from '../../src/core/system/file-system.js';

const linux = parseProcMounts(String.raw`/dev/vda / ext4 rw 0 0
auto.home /home/me autofs rw 0 0
files:/me /home/me nfs4 rw,vers=4.2 0 0
/dev/vdb /home/me/fast\040disk xfs rw 0 0
me@box: /mnt/box fuse.sshfs rw 0 0
host /mnt/host virtiofs rw 0 0
`);

const mac = parseMountOutput(`/dev/disk3s1s1 on / (apfs, sealed, local, read-only, journaled)
files:/me on /Users/me (nfs, nodev, nosuid, automounted)
//me@files/My%20Home on /Volumes/My Home (2) (smbfs, nodev, nosuid, mounted by me)
/dev/disk5s1 on /Volumes/USB (hfs, local, nodev)
me@box: on /Volumes/box (macfuse, nodev, synchronous)
`);

test.for([
  ['/home/me/.local/state', 'network', linux],
  ['/home/meg', 'local', linux],
  ['/home/me/fast disk/state', 'local', linux],
  ['/mnt/box', 'network', linux],
  ['/mnt/host/state', 'unknown', linux],
  ['/Users/me/.local/state', 'network', mac],
  ['/Volumes/My Home (2)/state', 'network', mac],
  ['/Volumes/USB/state', 'local', mac],
  ['/Volumes/box/state', 'unknown', mac],
  ['/without/a/mount/table', 'unknown', []],
])('the file system of %s is %s', ([path, kind, mounts]) => {
  expect(mountContaining(mounts, path).kind).toBe(kind);
});
