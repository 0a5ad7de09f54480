import { runCli } from './program.js';

void runCli(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
  // Left alone, Node would first collect the garbage of a process that is about to end.
  if (process.getActiveResourcesInfo().length === 0) process.exit();
});
