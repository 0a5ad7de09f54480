import { readIfPossible } from '../../src/core/system/files.js';
import { processTree } from '../../src/core/system/terminate.js';

/** Of a process and all that it has started. */
export function residentMiB(pid) {
  const kibOf = (one) => /^VmRSS:\s*(\d+)/m.exec(readIfPossible(`/proc/${one.pid}/status`) ?? '')?.[1] ?? 0;
  return processTree([pid]).reduce((sum, one) => sum + kibOf(one) / 1024, 0);
}
