import { readFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';

/** The user and system time of a process and its ended children, which Linux counts in hundredths of a second. */
export const processorMs = (pid) =>
  readFileSync(`/proc/${pid}/stat`, 'utf8')
    .split(' ')
    .slice(13, 17)
    .reduce((sum, ticks) => sum + Number(ticks) * 10, 0);

/** The percentage of one core that these processes and their children use in the next `spanMs`. */
export async function shareOfCore(pids, spanMs) {
  const total = () => pids.reduce((sum, pid) => sum + processorMs(pid), 0);
  const before = total();
  await pause(spanMs);
  return (100 * (total() - before)) / spanMs;
}
