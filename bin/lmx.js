#!/usr/bin/env node
// CommonJS, because starting Node's module loader would cost as much as most commands do.
const build = `${__dirname}/../dist/cli.cjs`;

if (require('node:fs').existsSync(build)) {
  require(build);
} else {
  console.error('leasemux is not built yet.\nRun: npm ci && npm run build');
  process.exitCode = 1;
}
