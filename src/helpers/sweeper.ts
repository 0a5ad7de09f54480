// Ends a headless terminal's processes after its owner was killed: sweeper PID.
import { processTree, terminate } from '../core/system/terminate.js';

void terminate(processTree([Number(process.argv[2])]));
