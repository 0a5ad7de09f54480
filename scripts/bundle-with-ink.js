import { createRequire, isBuiltin } from 'node:module';
import { resolve } from 'node:path';
import { build } from 'esbuild';
import { cacheableScript } from './cacheable-script.js';
import { fastInk } from './fast-ink/plugin.js';
import { onFirstCall } from './substitute.js';

// With DEV=true Ink would load React's developer tools, which are not installed, and its own package.json.
const withoutDevtools = {
  name: 'without-devtools',
  setup(bundler) {
    bundler.onLoad({ filter: /ink[\\/]build[\\/]devtools\.js$/ }, () => ({ contents: '' }));
    bundler.onLoad({ filter: /ink[\\/]build[\\/]utils\.js$/ }, () => ({
      contents: 'export const isDev = () => false;',
    }));
  },
};

// Listing each export lets the bundler drop the unused ones.
const asEsModule = (name) =>
  [
    `const required = require('${name}');`,
    'export default required;',
    ...Object.keys(createRequire(import.meta.url)(name)).map(
      (key) => `export const ${key} = /* @__PURE__ */ Reflect.get(required, '${key}');`,
    ),
  ].join('\n');

/**
 * Turns imports into one `require` each. A function body cannot contain the import statements of Node's modules,
 * and the bundler would copy React's exports again for each file that imports them.
 */
const requireOnce = {
  name: 'require-once',
  setup(bundler) {
    bundler.onResolve({ filter: /^[\w:/-]+$/ }, ({ path, kind }) =>
      (isBuiltin(path) || /^react(\/|$)/.test(path)) && kind === 'import-statement'
        ? { path, namespace: 'required' }
        : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'required' }, ({ path }) => ({
      contents: asEsModule(path),
      resolveDir: import.meta.dirname,
    }));
  },
};

/**
 * A script of one async function, which takes a `require` for Node's own modules and returns the entry's exports.
 * Ink's top-level await rules out CommonJS.
 */
export async function bundleWithInk(entry, { stockInk = false } = {}) {
  const { outputFiles } = await build({
    stdin: {
      contents: `import * as entry from './${entry}'; bundleExports = entry;`,
      resolveDir: resolve(import.meta.dirname, '..'),
    },
    bundle: true,
    write: false,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 200,
    legalComments: 'eof',
    logLevel: 'warning',
    define: { 'process.env.NODE_ENV': '"production"', 'import.meta.url': '""' },
    plugins: [
      withoutDevtools,
      requireOnce,
      onFirstCall('fuzzysort', ['go', 'single']),
      ...(stockInk ? [] : [fastInk()]),
    ],
  });
  const body = `'use strict';\nlet bundleExports;\n${outputFiles[0].text}\nreturn bundleExports;`;
  return cacheableScript(`async function (require) {\n${body}\n}`);
}
