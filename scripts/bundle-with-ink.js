import { isBuiltin } from 'node:module';
import { resolve } from 'node:path';
import { build } from 'esbuild';
import { cacheableScript } from './cacheable-script.js';
import { fastInk } from './fast-ink/plugin.js';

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

// A function body cannot contain import statements. Listing each export lets the bundler drop the unused ones.
const builtinModule = (name) =>
  [
    `const builtin = require('${name}');`,
    'export default builtin;',
    ...Object.keys(process.getBuiltinModule(name)).map(
      (key) => `export const ${key} = /* @__PURE__ */ Reflect.get(builtin, '${key}');`,
    ),
  ].join('\n');

const requiredBuiltins = {
  name: 'required-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^[\w:/]+$/ }, ({ path, kind }) =>
      isBuiltin(path) && kind === 'import-statement' ? { path, namespace: 'builtin' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: builtinModule(path),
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
    plugins: [withoutDevtools, requiredBuiltins, ...(stockInk ? [] : [fastInk()])],
  });
  const body = `'use strict';\nlet bundleExports;\n${outputFiles[0].text}\nreturn bundleExports;`;
  return cacheableScript(`async function (require) {\n${body}\n}`);
}
