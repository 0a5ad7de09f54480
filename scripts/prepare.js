// npm runs this after an install in a checkout, before packing, and when it installs from a git URL.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { installDependencies, projectRoot, runOrExit } from './npm.js';

// For `npm install -g GIT_URL`, npm passes --global on to the install in its temporary clone. That one
// installs no build tools, and puts a link to the clone where the package is about to be unpacked.
// package.json names a bundled dependency only so that npm unpacks nothing else there before this has run.
function undoGlobalLink() {
  const {
    _PACOTE_NO_PREPARE_: inGitClone,
    npm_config_global: global,
    npm_config_global_prefix: prefix,
  } = process.env;
  if (!inGitClone || global !== 'true' || !prefix) return;
  const destination = join(prefix, 'lib/node_modules/leasemux');
  const isLink = lstatSync(destination, { throwIfNoEntry: false })?.isSymbolicLink();
  if (!isLink || realpathSync(destination) !== realpathSync(projectRoot)) return;
  unlinkSync(destination);
  mkdirSync(destination);
}

undoGlobalLink();
if (!existsSync(join(projectRoot, 'node_modules/esbuild'))) installDependencies('--ignore-scripts');
runOrExit(process.execPath, ['scripts/build.js']);
runOrExit(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.types.json']);
