// Preloaded into lmx, to give it another machine id and mount table. TEST_MACHINE is `ID_DIGIT:TYPE`.
const fs = process.getBuiltinModule('node:fs');

const [digit, type] = process.env.TEST_MACHINE.split(':');
const files = { '/etc/machine-id': digit.repeat(32), '/proc/self/mounts': `files:/ / ${type} rw 0 0\n` };
const { readFileSync } = fs;
fs.readFileSync = (path, options) => files[path] ?? readFileSync(path, options);
