// Replaces a few of Ink's internals with the files in this folder. Each one has a fast path for the common
// case, and imports the original as `stock`. test/ui/fast-ink.test.ts compares the two.
import { createHash } from 'node:crypto';
import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';

/** For each replaced file in node_modules: its expected digest, and its substitute. */
const substitutions = {
  'ink/build/output.js': ['de9078c7fc64', 'output.js'],
  'ink/build/sanitize-ansi.js': ['6324e0b5396f', 'sanitize-ansi.js'],
  'ink/build/squash-text-nodes.js': ['69c8abf36d25', 'squash-text-nodes.js'],
  'ink/build/measure-text.js': ['4562d24171af', 'measure-text.js'],
  'ink/build/wrap-text.js': ['d2b8b4d05ed0', 'on-first-call.js'],
  'ink/build/components/ErrorOverview.js': ['18b6335e92f1', 'on-first-call.js'],
  'wrap-ansi/index.js': ['b63b3245e7ea', 'on-first-call.js'],
  'terminal-size/index.js': ['e98691700413', 'on-first-call.js'],
  'string-width/index.js': ['abc20775da6b', 'string-width.js'],
  'yoga-layout/dist/binaries/yoga-wasm-base64-esm.js': ['2cfeda49ae87', 'load-yoga.js'],
};

const STOCK = '?stock';
const embeddedWasm = /(?<=;base64,)[\w+/=]{1000,}/;

function checkedPath(packages, file, expected) {
  const path = realpathSync(join(packages, file));
  const digest = createHash('sha256').update(readFileSync(path)).digest('hex').slice(0, 12);
  if (digest === expected) return path;
  throw new Error(
    `${file} has changed. Check its substitute in scripts/fast-ink against it, then record the digest ${digest} in plugin.js. Or build with --stock-ink.`,
  );
}

export const fastInk = (packages = join(import.meta.dirname, '../../node_modules')) => ({
  name: 'fast-ink',
  setup(bundler) {
    const substitutes = new Map(
      Object.entries(substitutions).map(([file, [digest, substitute]]) => [
        checkedPath(packages, file, digest),
        join(import.meta.dirname, substitute),
      ]),
    );
    const unused = new Set(substitutes.keys());

    bundler.onResolve({ filter: /^stock$/ }, ({ importer }) => ({ path: importer, suffix: STOCK }));
    bundler.onResolve({ filter: /^stock:wasm$/ }, ({ importer }) => ({ path: importer, namespace: 'wasm' }));
    bundler.onLoad({ filter: /./, namespace: 'wasm' }, ({ path }) => ({
      contents: embeddedWasm.exec(readFileSync(path, 'utf8'))[0],
      loader: 'text',
    }));
    bundler.onLoad({ filter: /\.js$/, namespace: 'file' }, ({ path, suffix }) => {
      if (!substitutes.has(path)) return undefined;
      if (suffix === STOCK) return { contents: readFileSync(path, 'utf8').replace(embeddedWasm, '') };
      unused.delete(path);
      return { contents: readFileSync(substitutes.get(path)), resolveDir: import.meta.dirname };
    });
    // For example, when npm has installed a nested copy of the package under Ink.
    bundler.onEnd(() => ({ errors: [...unused].map((path) => ({ text: `Ink no longer uses ${path}.` })) }));
  },
});
