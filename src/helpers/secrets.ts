// Prints the `export` lines that the launching lmx serves, for the start script to evaluate. Usage: secrets SOCKET
import { connect } from 'node:net';

connect(process.argv[2] ?? '')
  .on('error', () => {
    process.stderr.write('leasemux: the launch was interrupted before this terminal got its secrets.\n');
    process.exitCode = 1;
  })
  .pipe(process.stdout);
