import { systemCodeOf } from '../core/errors.js';
import { runCli } from './program.js';

// `lmx log | head` is no error.
process.stdout.on('error', (error) => {
  if (systemCodeOf(error) !== 'EPIPE') throw error;
  process.exit();
});

void runCli(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
});
