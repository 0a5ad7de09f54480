// Started by tmux's pipe-pane for one run: recorder DIRECTORY NONCE PID SECRET_NAME...
// It outlives the lmx that asked.
import { readSync } from 'node:fs';
import { join } from 'node:path';
import { ownIdentity } from '../core/system/identity.js';
import { valuesOf } from '../core/system/processes.js';
import { Recording, writeAtomically } from '../core/terminals/run/recording.js';

const [directory = '', nonce = '', pid, ...secretNames] = process.argv.slice(2);
const recording = new Recording(directory, nonce, valuesOf(Number(pid), secretNames));
const buffer = Buffer.alloc(256 * 1024);

writeAtomically(join(directory, 'recorder'), ownIdentity());
for (;;) {
  const length = readSync(0, buffer);
  if (length === 0) recording.stop();
  if (length === 0 || recording.feed(buffer.subarray(0, length))) break;
}
