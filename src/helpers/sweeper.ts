// Kills a terminal's processes if the lmx responsible for them was killed. Each SET is a ProcessSet as JSON.
//   sweeper ID SET               the processes of a headless terminal
//   sweeper --if-closed SET...   the processes of terminals that lmx was closing
import { killHeadless, killOrphansIfClosed, type ProcessSet } from '../core/system/orphans.js';

const [first = '', ...sets] = process.argv.slice(2);
for (const processSet of sets.map((json) => JSON.parse(json) as ProcessSet))
  void (first === '--if-closed' ? killOrphansIfClosed(processSet) : killHeadless(first, processSet));
