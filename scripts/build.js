// Builds one small CommonJS bundle for the CLI, and separate bundles for the parts that only some
// commands need.
// --stock-ink bundles Ink without our patches. --outdir writes to another folder than dist.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { bundleWithInk } from './bundle-with-ink.js';
import { cacheableScript } from './cacheable-script.js';
import { onFirstCall, substitute } from './substitute.js';

const { values: flags } = parseArgs({
  options: { 'stock-ink': { type: 'boolean' }, outdir: { type: 'string' } },
});
const dist = resolve(flags.outdir ?? `${import.meta.dirname}/../dist`);
process.chdir(resolve(import.meta.dirname, '..'));

/**
 * The most common commands get their own bundles, with only these handlers, and these of the files that define
 * operations and commands. bin/lmx.js finds them by name.
 */
const quickCommands = {
  open: {
    handlers: ['workspaces', 'terminals', 'trust'],
    defines: ['workspaces', 'terminals', 'permissions'],
  },
  send: { handlers: ['terminals'], defines: ['terminals', 'prompt-commands'] },
  ls: { handlers: ['list'], defines: ['workspaces'] },
};

/** Entry points that the CLI loads on demand, and the bundle that each becomes. */
const lazyEntries = { 'src/cli/mcp/server.ts': 'mcp.js' };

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

/** Excludes all other handlers, and the modules that only `mcp`, `serve` and `completion` load. */
const onlyHandlers = (names) => ({
  name: 'only-handlers',
  setup(bundler) {
    bundler.onResolve({ filter: /\.js$/ }, ({ kind, path, importer }) => {
      const isUnneeded =
        /operations\/definitions\/|cli\/\w+-command\.ts$/.test(importer) &&
        !names.some((name) => path.endsWith(`/handlers/${name}.js`));
      return kind === 'dynamic-import' && isUnneeded ? { path, external: true } : undefined;
    });
  },
});

/** Empties the other files of definitions, which would all run at each start. */
const onlyDefinitions = (names) => ({
  name: 'only-definitions',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/(definitions\/[\w-]+|[\w-]+-commands?)\.js$/ }, ({ path, importer }) =>
      /(operations\/table|cli\/(commands|program))\.ts$/.test(importer) &&
      !names.includes(basename(path, '.js'))
        ? { path: 'empty', namespace: 'empty' }
        : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'empty' }, () => ({ contents: 'module.exports = {};' }));
  },
});

// Most commands read no file of the user's, and so need neither of these.
const loadedOnFirstUse = [
  onFirstCall('@exodus/bytes/encoding-lite.js', ['legacyHookDecode']),
  substitute('yaml', "module.exports = bundleLoader.loadBundle('yaml')(require);"),
];

const rawText = {
  name: 'raw-text',
  setup(bundler) {
    bundler.onLoad({ filter: /\.(bash|zsh|fish)$/ }, ({ path }) => ({
      contents: readFileSync(path),
      loader: 'text',
    }));
  },
};

// better-sqlite3 is optional. If it is not installed at build time, it is resolved at run time.
const sqlitePackages = existsSync('node_modules/better-sqlite3') ? ['bindings'] : ['better-sqlite3'];
const lazyPackages = [
  'conf',
  'dotenv',
  'glob',
  'unbash',
  'yaml',
  'node-pty',
  '@xterm/headless',
  ...sqlitePackages,
];
const common = {
  absWorkingDir: process.cwd(),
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
    outfile: `${dist}/${file}`,
    format: 'esm',
    external: lazyPackages,
    define: { 'process.env.NODE_ENV': '"production"' },
    // Bundled CommonJS packages still call require for Node's own modules.
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
    plugins: [rawText],
  });

/** Bundles the CLI as one function that bin/lmx.js calls. */
async function cli(file, { handlers, defines, hasShortNames = true } = {}) {
  const { outputFiles } = await build({
    ...common,
    entryPoints: ['src/cli/main.ts'],
    write: false,
    format: 'cjs',
    legalComments: 'eof',
    minifyWhitespace: true,
    minifyIdentifiers: hasShortNames,
    lineLimit: 200,
    external: [...lazyPackages, 'string-width'],
    define: { 'import.meta.filename': '__filename' },
    plugins: [
      ...(handlers ? [onlyHandlers(handlers), onlyDefinitions(defines)] : []),
      ...loadedOnFirstUse,
      lazyBundles,
      rawText,
    ],
  });
  // Cached code cannot call import() itself.
  const body = outputFiles[0].text.replace(/\bimport\("/g, 'bundleLoader.importModule("');
  writeFileSync(
    `${dist}/${file}`,
    cacheableScript(`function (require, __filename, bundleLoader) {\n${body}\n}`),
  );
}

/** Unbundled, yaml takes longer to load than a layout takes to open. */
async function yaml(file) {
  const { outputFiles } = await build({
    ...common,
    entryPoints: ['yaml'],
    write: false,
    format: 'cjs',
    minify: true,
    lineLimit: 200,
  });
  const body = `const exports = {}, module = { exports };\n${outputFiles[0].text}\nreturn module.exports;`;
  writeFileSync(`${dist}/${file}`, cacheableScript(`function (require) {\n${body}\n}`));
}

async function tui(entry, file) {
  writeFileSync(`${dist}/${file}`, await bundleWithInk(entry, { stockInk: flags['stock-ink'] }));
}

// Never empty a folder that was given with --outdir.
if (!flags.outdir) rmSync(dist, { recursive: true, force: true });
mkdirSync(dist, { recursive: true });
await Promise.all([
  cli('cli.js', { hasShortNames: false }),
  // The TUI's: it needs every handler.
  cli('cli-lmx.js'),
  yaml('yaml.js'),
  ...Object.entries(quickCommands).map(([command, options]) => cli(`cli-${command}.js`, options)),
  tui('src/ui/main.ts', 'tui.js'),
  esModule('src/index.ts', 'index.js'),
  build({
    ...common,
    entryPoints: ['src/helpers/*.ts'],
    outdir: dist,
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    external: sqlitePackages,
    define: { 'import.meta.filename': '__filename' },
  }),
  ...Object.entries(lazyEntries).map(([entry, file]) => esModule(entry, file)),
]);
