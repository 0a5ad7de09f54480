#!/usr/bin/env node
// CommonJS with V8's code cache: Node's module loader and the compiler would cost as much as most commands do.
const { existsSync, readFileSync } = require('node:fs');
const { Script } = require('node:vm');

const filename = `${__dirname}/../dist/cli.js`;

if (existsSync(filename)) {
  // A cache from another version of Node is ignored.
  const script = new Script(readFileSync(filename, 'latin1'), {
    filename,
    cachedData: readFileSync(`${filename}.cache`),
  });
  script.runInThisContext()(require, filename, (specifier) => import(specifier));
} else {
  console.error('leasemux is not built yet.\nRun: npm ci && npm run build');
  process.exitCode = 1;
}
