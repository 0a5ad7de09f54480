#!/usr/bin/env node
// CommonJS with V8's code cache: Node's module loader and the compiler would cost as much as most commands do.
const { closeSync, constants, existsSync, fstatSync, openSync, readFileSync } = require('node:fs');
const { Script } = require('node:vm');

const DAY_MS = 86_400_000;
const dist = `${__dirname}/../dist`;
const [first = '', second = ''] = process.argv.slice(2);
const word = /^[a-z]{1,20}$/.exec(first === '--json' ? second : first)?.[0];
// The TUI has a name of its own, so that `lmx --version` does not write its cache.
const command = word ?? (['', '--popup'].includes(first) ? 'lmx' : 'other');

/** As `pathsFrom` in src/core/system/environment.ts, which cannot be used before a bundle has loaded. */
function userFolder(variable, fallback) {
  const { [variable]: base, HOME } = process.env;
  return `${base?.startsWith('/') ? base : `${HOME || require('node:os').homedir()}/${fallback}`}/leasemux`;
}

/** No process can set a file's change time, so this differs after any write. */
const stampOf = ({ ino, size, ctimeMs }) => `${ino} ${size} ${ctimeMs}`;

/**
 * V8 runs cached code unchecked. So a cache is used only if it is still the very file that we wrote, by the stamp
 * in the state folder, which no sandbox can reach.
 */
function readCache({ file, stampFile }) {
  let descriptor;
  try {
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
    const stamp = readFileSync(stampFile, 'utf8');
    const isOurs = () => stampOf(fstatSync(descriptor)) === stamp;
    const data = isOurs() && readFileSync(descriptor);
    return data && isOurs() ? { data, age: Date.now() - fstatSync(descriptor).mtimeMs } : undefined;
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

const uncached = [];

/** The function that a bundle consists of. Its first line is its digest: V8 itself compares only lengths. */
function loadBundle(name) {
  const filename = `${dist}/${name}.js`;
  const source = readFileSync(filename, 'latin1');
  // One cache for each command, because a cache of everything takes longer to load than a listing takes.
  const key = `code-cache/${name}-${command}-${source.slice(3, 19)}-${process.version}-${process.arch}`;
  const files = {
    file: `${userFolder('XDG_CACHE_HOME', '.cache')}/${key}`,
    stampFile: `${userFolder('XDG_STATE_HOME', '.local/state')}/${key}`,
  };
  const cache = readCache(files);
  const script = new Script(source, { filename, cachedData: cache?.data });
  // Writing it again each day adds the code that the first use did not reach.
  if (!cache || script.cachedDataRejected || cache.age > DAY_MS) uncached.push({ ...files, script });
  return script.runInThisContext();
}

// These run in the background, so they must not recreate a folder that was deleted.
const isBackground =
  ['statusline', 'watcher'].includes(command) || (command === 'save' && second === '--from-hook');

function saveCodeCaches() {
  for (const entry of uncached.splice(0))
    require('./write-code-cache.js').writeCodeCache(entry, stampOf, { createsFolders: !isBackground });
}

// The commonest commands have bundles of their own, whose short names would spoil a stack trace.
const candidates = process.env.LEASEMUX_DEBUG ? ['cli'] : [`cli-${command}`, 'cli'];
const bundle = candidates.find((name) => existsSync(`${dist}/${name}.js`));

if (bundle) {
  // A command that failed early has compiled too little.
  process.on('exit', (status) => status === 0 && saveCodeCaches());
  const loader = { importModule: (specifier) => import(specifier), loadBundle, saveCodeCaches };
  loadBundle(bundle)(require, `${dist}/${bundle}.js`, loader);
} else {
  console.error('leasemux is not built yet.\nIn its checkout, run: npm ci && npm run build');
  process.exitCode = 1;
}
