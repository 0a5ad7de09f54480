import { runCli } from './program.js';

void runCli(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
  // Exit explicitly to skip the garbage collection that Node would do first.
  if (process.getActiveResourcesInfo().length === 0) process.exit();
});
