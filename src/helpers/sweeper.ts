// Kills a terminal's processes if the lmx responsible for them was killed. Each SET is a ProcessSet as JSON.
//   sweeper ID SET               the processes of a headless terminal
//   sweeper --if-closed SET...   the processes of terminals that lmx was closing
//   sweeper PID                  a headless terminal of the first release, still running after an upgrade
import { killHeadless, killOrphansIfClosed, type ProcessSet } from '../core/system/orphans.js';
import { processTree, terminate } from '../core/system/terminate.js';

const [first = '', ...sets] = process.argv.slice(2);
if (sets.length === 0 && /^\d+$/.test(first)) void terminate(processTree([Number(first)]));
for (const processSet of sets.map((json) => JSON.parse(json) as ProcessSet))
  void (first === '--if-closed' ? killOrphansIfClosed(processSet) : killHeadless(first, processSet));
