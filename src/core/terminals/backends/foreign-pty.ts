import { LeasemuxError } from '../../errors.js';
import { neverLeased } from '../../leases/lease-state.js';
import type { TerminalRecord } from '../../store/terminal-records.js';
import { isProvenDead, pidOf } from '../../system/identity.js';
import { cwdOf, foregroundOf, processes } from '../../system/processes.js';
import type { Folders } from '../folders.js';
import type { TerminalHandle } from '../handle.js';

export function ownedByAnotherProcess(address: string): LeasemuxError {
  return new LeasemuxError(
    'not_allowed',
    `${address} is a headless terminal that belongs to another process.`,
    'Only the MCP server that launched it can access it.',
  );
}

/** A headless terminal of another process. It can only be listed. */
export function foreignPtyTerminal(
  address: string,
  name: string,
  record: TerminalRecord,
  folders: Folders,
): TerminalHandle {
  const pid = record.process ? pidOf(record.process) : 0;
  const foreground = foregroundOf(pid)?.pid ?? pid;
  const refuse = () => Promise.reject(ownedByAnotherProcess(address));
  return {
    id: record.id,
    address,
    name,
    record,
    folders,
    pid,
    paneId: null,
    tty: '',
    command: processes.inspect(foreground)?.name ?? '',
    cwd: cwdOf(foreground) ?? '',
    active: false,
    exited: !record.process || isProvenDead(record.process),
    exitCode: null,
    muted: false,
    lastInput: '',
    lease: neverLeased,
    activity: { typing: false, browsing: false, viewing: false },
    refresh: refuse,
    restamp: refuse,
    write: refuse,
    view: refuse,
    capture: refuse,
    freeRecorder: refuse,
    remove: refuse,
  };
}
