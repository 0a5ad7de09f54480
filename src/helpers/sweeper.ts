// Ends a terminal's processes after the lmx that should have was killed. Each FAMILY is JSON.
//   sweeper ID FAMILY               those of its headless terminal
//   sweeper --if-closed FAMILY...   those of the terminals that it was closing
import { endHeadless, killOrphansIfClosed, type ProcessSet } from '../core/system/orphans.js';

const [first = '', ...families] = process.argv.slice(2);
for (const family of families.map((json) => JSON.parse(json) as ProcessSet))
  void (first === '--if-closed' ? killOrphansIfClosed(family) : endHeadless(first, family));
