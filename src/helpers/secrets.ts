// Prints what the launching lmx offers, for the start script to evaluate: secrets SOCKET.
import { connect } from 'node:net';

connect(process.argv[2] ?? '')
  .on('error', () => {
    process.stderr.write('leasemux: the launch was cut off before this terminal got its secrets.\n');
    process.exitCode = 1;
  })
  .pipe(process.stdout);
