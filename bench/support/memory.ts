import { readIfPossible } from '../../src/core/system/files.js';
import { processTree } from '../../src/core/system/terminate.js';

/** Of a process and all that it has started. The watcher is a child of whichever process started it. */
export function residentMiB(pid, { except } = {}) {
  const kibOf = (one) => /^VmRSS:\s*(\d+)/m.exec(readIfPossible(`/proc/${one.pid}/status`) ?? '')?.[1] ?? 0;
  return processTree([pid])
    .filter((one) => one.pid !== except)
    .reduce((sum, one) => sum + kibOf(one) / 1024, 0);
}
