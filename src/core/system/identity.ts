import { UNKNOWN } from './process-source.js';
import { orUnknown, processes, processSource } from './processes.js';

/** `PID.START.BOOT.NAMESPACE`. Unlike a pid, it is never reused for another process. */
export type ProcessIdentity = string;

export const identityPattern = /^\d+\.\d+\.[0-9a-f]*\.\d*$/;

/** Null if no such process is running. */
export function identify(pid: number): ProcessIdentity | null {
  const info = processes.inspect(pid);
  return info && !info.zombie
    ? [pid, info.startTime, processSource.bootId(), processSource.pidNamespace()].join('.')
    : null;
}

let own: ProcessIdentity | undefined;

/** Cached, because it costs a `ps` on macOS. The fallback matches no namespace, so it is never proven dead. */
export function ownIdentity(): ProcessIdentity {
  if (own) return own;
  const found = orUnknown(() => identify(process.pid));
  return (own = found === UNKNOWN || found === null ? `${process.pid}.0..0` : found);
}

export function pidOf(identity: ProcessIdentity): number {
  return parseInt(identity, 10);
}

/** A process in another pid namespace is not visible from here, so it is never proven dead. */
export function isProvenDead(identity: ProcessIdentity): boolean {
  const [, , boot, namespace] = identity.split('.');
  if (boot && boot !== processSource.bootId()) return true;
  if (namespace !== processSource.pidNamespace()) return false;
  const now = orUnknown(() => identify(pidOf(identity)));
  return now !== UNKNOWN && now !== identity;
}
