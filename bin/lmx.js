#!/usr/bin/env node
// CommonJS with V8's code cache: Node's module loader and the compiler would cost as much as most commands do.
const { existsSync, readFileSync } = require('node:fs');
const { Script } = require('node:vm');

const filename = `${__dirname}/../dist/cli.js`;

if (existsSync(filename)) {
  // A cache from another version of Node is ignored.
  const cache = [process.argv[2] ?? 'ls', 'send'].map((name) => `${filename}.${name}.cache`).find(existsSync);
  const script = new Script(readFileSync(filename, 'latin1'), {
    filename,
    cachedData: cache && readFileSync(cache),
  });
  script.runInThisContext()(require, filename, (specifier) => import(specifier));
} else {
  console.error('leasemux is not built yet.\nRun: npm ci && npm run build');
  process.exitCode = 1;
}
