import { runCli } from './program.js';

void runCli(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
});
