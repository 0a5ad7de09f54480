import { processSource, UNKNOWN, type Unknown } from './processes.js';
import { hasBlockedReader, ttyMode } from './tty.js';

/**
 * Whether the foreground job is waiting for terminal input: blocked in a read, in an epoll that watches the
 * terminal, or in a select while the terminal is in raw mode. Being silent or asleep is not enough, since a
 * quiet build is both.
 */
export async function isWaitingForInput(leader: number, tty: string): Promise<boolean | Unknown> {
  if (hasBlockedReader(tty)) return true;
  const sleeps = processSource.foregroundSleeps(leader, tty);
  if (sleeps === UNKNOWN) return UNKNOWN;
  if (sleeps.includes('terminal_epoll')) return true;
  return sleeps.includes('select') && (await ttyMode(tty))?.canonical === false;
}
