// Runs the built TUI on a made-up listing for a few keys, and keeps what V8 compiled on the way.
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { PassThrough } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import v8 from 'node:v8';
import { Script } from 'node:vm';

const terminal = (name, index) => ({
  address: `api:${name}`,
  name,
  paneId: `%${index}`,
  active: index === 0,
  cwd: '/code/api',
  status: 'working',
  agent: 'claude',
  since: new Date().toISOString(),
  exitCode: null,
  lease: null,
});
const workspace = { name: 'api', key: 'api', root: '/code/api', running: true, managed: true };
const answer = {
  workspaces: [{ ...workspace, terminals: ['one', 'two'].map(terminal) }],
  preferences: { keys: {}, mouse: true },
  approvals: [],
  stirring: [],
  warnings: [],
  events: [],
  text: '\x1b[1;32m$\x1b[0m \x1b[38;5;208mls',
};

const keyboard = Object.assign(new PassThrough(), { setRawMode: () => keyboard });
Object.defineProperty(process, 'stdin', { value: keyboard });
Object.assign(process.stdout, { columns: 120, rows: 40 });
process.env = { HOME: '/home', FORCE_COLOR: '2' };

async function type(keys) {
  for (const key of keys) {
    keyboard.write(key);
    for (let turn = 0; turn < 3; turn++) await nextTurn();
  }
}
keyboard.once('resume', () => type(['j', '\x1b[B', 'k', 'q']));

// A cache fits only the flags that it was made under, and the TUI would change them.
v8.setFlagsFromString = () => {};

const filename = resolve(process.argv[2]);
const source = readFileSync(filename, 'latin1');
const script = new Script(source, { filename });
const { showTui } = await script.runInThisContext()(process.getBuiltinModule);
await showTui({ call: async () => answer }, new Map());

const stamp = Buffer.from(source.slice(0, source.indexOf('\n') + 1));
writeFileSync(`${filename}.cache`, Buffer.concat([stamp, script.createCachedData()]));
process.exit();
