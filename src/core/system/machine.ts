import { quickHash } from './digest.js';
import { executeBlocking } from './execute.js';
import { readIfPossible } from './files.js';

const IOREG_TIMEOUT_MS = 5000;

// There is no fallback to the hostname, because a Mac's hostname changes with the network.
function hardwareUuid(): string {
  const options = { env: {}, timeoutMs: IOREG_TIMEOUT_MS };
  const { stdout } = executeBlocking('/usr/sbin/ioreg', ['-rd1', '-c', 'IOPlatformExpertDevice'], options);
  const uuid = /"IOPlatformUUID" = "(.+)"/.exec(stdout)?.[1];
  if (!uuid) throw new Error('ioreg did not report the hardware UUID');
  return uuid;
}

function machineId(): string {
  const ids = ['/etc/machine-id', '/var/lib/dbus/machine-id'].map((path) => readIfPossible(path)?.trim());
  return ids.find((id) => /^[0-9a-f]{32}$/.test(id ?? '')) ?? process.getBuiltinModule('node:os').hostname();
}

/** A folder name for this machine, which is the same after a reboot. Throws if it cannot be determined. */
export function machineKey(): string {
  return quickHash(process.platform === 'darwin' ? hardwareUuid() : machineId()).slice(-10);
}
