// One small CommonJS bundle for the CLI, and one more for each part that only some commands need.
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';

process.chdir(resolve(import.meta.dirname, '..'));

/** Entry points that the CLI loads on demand, and the bundle that each becomes. */
const lazyEntries = { 'src/ui/main.ts': 'tui.js' };

const lazyBundles = {
  name: 'lazy-bundles',
  setup(bundler) {
    bundler.onResolve({ filter: /\.js$/ }, ({ kind, path, resolveDir }) => {
      if (kind !== 'dynamic-import') return undefined;
      const source = resolve(resolveDir, path).replace(/\.js$/, '.ts');
      const entry = Object.keys(lazyEntries).find((candidate) => resolve(candidate) === source);
      return entry && { path: `./${lazyEntries[entry]}`, external: true };
    });
  },
};

// Ink imports React's developer tools only when DEV=true, and they are not installed.
const withoutDevtools = {
  name: 'without-devtools',
  setup(bundler) {
    bundler.onLoad({ filter: /ink[\\/]build[\\/]devtools\.js$/ }, () => ({ contents: '' }));
  },
};

const lazyPackages = ['conf', 'yaml', 'node-pty', '@xterm/headless'];
const common = { bundle: true, platform: 'node', target: 'node20.19', minifySyntax: true, logLevel: 'warning' };

const esModule = (entry, file) =>
  build({
    ...common,
    entryPoints: [entry],
    outfile: `dist/${file}`,
    format: 'esm',
    external: lazyPackages,
    define: { 'process.env.NODE_ENV': '"production"', 'process.env.DEV': '"false"' },
    // Bundled CommonJS packages still call require for Node's own modules.
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
    plugins: [withoutDevtools],
  });

const commonJs = (entry, file) =>
  build({
    ...common,
    entryPoints: [entry],
    outfile: `dist/${file}`,
    format: 'cjs',
    external: [...lazyPackages, 'string-width'],
    define: { 'import.meta.url': 'importMetaUrl' },
    banner: { js: "'use strict';\nconst importMetaUrl = require('node:url').pathToFileURL(__filename).href;" },
    plugins: [lazyBundles],
  });

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  commonJs('src/cli/main.ts', 'cli.cjs'),
  ...Object.entries(lazyEntries).map(([entry, file]) => esModule(entry, file)),
]);
