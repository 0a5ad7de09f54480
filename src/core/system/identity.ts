import { readlinkSync } from 'node:fs';
import { readIfPossible } from './files.js';
import { hasProc, processes } from './processes.js';

/** `PID.START.BOOT.NAMESPACE`. Unlike a pid, it is never reused for another process. */
export type ProcessIdentity = string;

export const identityPattern = /^\d+\.\d+\.[0-9a-f]*\.\d*$/;

function bootId(): string {
  return (readIfPossible('/proc/sys/kernel/random/boot_id') ?? '').replace(/[^0-9a-f]/g, '');
}

function pidNamespace(): string {
  return hasProc ? readlinkSync('/proc/self/ns/pid').replace(/\D/g, '') : '';
}

/** Null if no such process is running. */
export function identify(pid: number): ProcessIdentity | null {
  const info = processes.inspect(pid);
  return info && !info.zombie ? [pid, info.startTime, bootId(), pidNamespace()].join('.') : null;
}

export function ownIdentity(): ProcessIdentity {
  return identify(process.pid) ?? `${process.pid}.0..0`;
}

export function pidOf(identity: ProcessIdentity): number {
  return parseInt(identity, 10);
}

/** A process in another pid namespace is not visible from here, so it is never proven dead. */
export function isProvenDead(identity: ProcessIdentity): boolean {
  const [, , boot, namespace] = identity.split('.');
  if (boot && boot !== bootId()) return true;
  return namespace === pidNamespace() && identify(pidOf(identity)) !== identity;
}
