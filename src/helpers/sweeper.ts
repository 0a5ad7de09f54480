// Ends a terminal's processes after the lmx that should have was killed.
//   sweeper PID                     those of its headless terminal
//   sweeper --if-closed FAMILY...   those of the terminals that it was closing, each as JSON
import { endRemainsIfClosed, type Family } from '../core/system/remains.js';
import { processTree, terminate } from '../core/system/terminate.js';

const [first, ...families] = process.argv.slice(2);
if (first !== '--if-closed') void terminate(processTree([Number(first)]));
for (const family of families) void endRemainsIfClosed(JSON.parse(family) as Family);
