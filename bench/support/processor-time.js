import { readFileSync } from 'node:fs';

/** The user and system time of a process and its ended children, which Linux counts in hundredths of a second. */
export const processorMs = (pid) =>
  readFileSync(`/proc/${pid}/stat`, 'utf8')
    .split(' ')
    .slice(13, 17)
    .reduce((sum, ticks) => sum + Number(ticks) * 10, 0);
