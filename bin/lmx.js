#!/usr/bin/env node
// CommonJS with V8's code cache: Node's module loader and the compiler would cost as much as most commands do.
const { existsSync, readFileSync } = require('node:fs');
const { Script } = require('node:vm');

const [first, second] = process.argv.slice(2);
const dist = `${__dirname}/../dist`;
// The commonest commands have bundles of their own, whose short names would spoil a stack trace.
const own = process.env.LEASEMUX_DEBUG ? [] : [`${dist}/cli-${first === '--json' ? second : first}.js`];
const filename = [...own, `${dist}/cli.js`].find(existsSync);

if (filename) {
  // A cache from another version of Node is ignored.
  const cachedData = existsSync(`${filename}.cache`) ? readFileSync(`${filename}.cache`) : undefined;
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });
  script.runInThisContext()(require, filename, (specifier) => import(specifier));
} else {
  console.error('leasemux is not built yet.\nRun: npm ci && npm run build');
  process.exitCode = 1;
}
