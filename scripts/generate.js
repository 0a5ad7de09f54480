// Writes docs/reference.md and schema.json from the source. With --check, it only lists the ones that are stale.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { projectRoot } from './npm.js';

const { values: flags } = parseArgs({ options: { check: { type: 'boolean' } } });
process.chdir(projectRoot);

/** Imports a module that imports the TypeScript source, which Node 20 cannot load by itself. */
async function importBundled(entry) {
  // Inside the project, so that the bundle finds its packages.
  mkdirSync('node_modules/.cache', { recursive: true });
  const folder = mkdtempSync('node_modules/.cache/generate-');
  const outfile = `${folder}/bundle.mjs`;
  try {
    await build({
      entryPoints: [entry],
      absWorkingDir: projectRoot,
      outfile,
      bundle: true,
      format: 'esm',
      platform: 'node',
      packages: 'external',
      loader: { '.bash': 'text', '.zsh': 'text', '.fish': 'text' },
    });
    return await import(pathToFileURL(outfile).href);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const { generatedFiles } = await importBundled('scripts/reference/files.js');
for (const [path, text] of Object.entries(generatedFiles())) {
  if (!flags.check) writeFileSync(path, text);
  else if (readFileSync(path, 'utf8') !== text) {
    console.error(`${path} is out of date. Run: npm run generate`);
    process.exitCode = 1;
  }
}
