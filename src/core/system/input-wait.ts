import { readdirSync, readlinkSync, statSync } from 'node:fs';
import { readIfPossible } from './files.js';
import { hasProc, processes } from './processes.js';
import { hasBlockedReader, ttyMode } from './tty.js';

/** The device number of /dev/tty, the alias for a process's controlling terminal. */
const OWN_TERMINAL = 5 << 8;

function hasTerminalInEpoll(pid: number, device: number): boolean {
  const descriptors = `/proc/${pid}/fd`;
  try {
    return readdirSync(descriptors)
      .filter((descriptor) => readlinkSync(`${descriptors}/${descriptor}`) === 'anon_inode:[eventpoll]')
      .flatMap((epoll) => [
        ...(readIfPossible(`/proc/${pid}/fdinfo/${epoll}`) ?? '').matchAll(/^tfd: +(\d+) +events: +(\w+)/gm),
      ])
      .filter(([, , events = '0']) => parseInt(events, 16) & 1)
      .some(([, watched]) => [device, OWN_TERMINAL].includes(statSync(`${descriptors}/${watched}`).rdev));
  } catch {
    // The process has exited, or belongs to another user.
    return false;
  }
}

/**
 * Whether the foreground job is waiting for terminal input: blocked in a read, in an epoll that watches the
 * terminal, or in a select while the terminal is in raw mode. Being silent or asleep is not enough, since a
 * quiet build is both.
 */
export async function isWaitingForInput(leader: number, tty: string): Promise<boolean> {
  if (hasBlockedReader(tty)) return true;
  if (!hasProc) return false;
  const group = processes.inspect(leader)?.foregroundGroup;
  const device = statSync(tty, { throwIfNoEntry: false })?.rdev ?? -1;
  const waits = processes
    .all()
    .filter((member) => member.group === group)
    .map(({ pid }) => ({ pid, channel: readIfPossible(`/proc/${pid}/wchan`) ?? '' }));
  if (waits.some(({ pid, channel }) => /ep_poll|epoll/.test(channel) && hasTerminalInEpoll(pid, device)))
    return true;
  return (
    waits.some(({ channel }) => /select|(?<!e|ep_)poll/.test(channel)) &&
    (await ttyMode(tty))?.canonical === false
  );
}
