// One small CommonJS bundle for the CLI, and one more for each part that only some commands need.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';

process.chdir(resolve(import.meta.dirname, '..'));

/** Entry points that the CLI loads on demand, and the bundle that each becomes. */
const lazyEntries = { 'src/ui/main.ts': 'tui.js', 'src/cli/mcp/server.ts': 'mcp.js' };

const lazyBundles = {
  name: 'lazy-bundles',
  setup(bundler) {
    bundler.onResolve({ filter: /\.js$/ }, ({ kind, path, resolveDir }) => {
      if (kind !== 'dynamic-import') return undefined;
      const source = resolve(resolveDir, path).replace(/\.js$/, '.ts');
      const entry = Object.keys(lazyEntries).find((candidate) => resolve(candidate) === source);
      return entry && { path: `../dist/${lazyEntries[entry]}`, external: true };
    });
  },
};

const rawText = {
  name: 'raw-text',
  setup(bundler) {
    bundler.onLoad({ filter: /\.(bash|zsh|fish)$/ }, ({ path }) => ({
      contents: readFileSync(path),
      loader: 'text',
    }));
  },
};

// Ink imports React's developer tools only when DEV=true, and they are not installed.
const withoutDevtools = {
  name: 'without-devtools',
  setup(bundler) {
    bundler.onLoad({ filter: /ink[\\/]build[\\/]devtools\.js$/ }, () => ({ contents: '' }));
  },
};

// better-sqlite3 is optional. If it is not here, it is looked for where the build runs.
const sqlitePackages = existsSync('node_modules/better-sqlite3') ? ['bindings'] : ['better-sqlite3'];
const lazyPackages = ['conf', 'unbash', 'yaml', 'node-pty', '@xterm/headless', ...sqlitePackages];
const common = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  minifySyntax: true,
  logLevel: 'warning',
};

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
    plugins: [withoutDevtools, rawText],
  });

/** The CLI, as one function that bin/lmx.js calls, and the code cache for it. */
async function cli(entry, file) {
  const { outputFiles } = await build({
    ...common,
    entryPoints: [entry],
    write: false,
    format: 'cjs',
    legalComments: 'eof',
    minifyWhitespace: true,
    lineLimit: 200,
    external: [...lazyPackages, 'string-width'],
    define: { 'import.meta.filename': '__filename' },
    plugins: [lazyBundles, rawText],
  });
  // Cached code cannot call import() itself, and ASCII is the quickest to read.
  const body = outputFiles[0].text
    .replace(/\bimport\("/g, 'importModule("')
    .replace(/[^\0-~]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const source = `(function (require, __filename, importModule) {\n${body}\n})`;

  writeFileSync(`dist/${file}`, source);
  execFileSync(process.execPath, ['scripts/warm-cache.js', `dist/${file}`], { stdio: 'ignore' });
}

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist');
await Promise.all([
  cli('src/cli/main.ts', 'cli.js'),
  esModule('src/index.ts', 'index.js'),
  build({
    ...common,
    entryPoints: ['src/helpers/*.ts'],
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
  }),
  ...Object.entries(lazyEntries).map(([entry, file]) => esModule(entry, file)),
]);
