// npm runs this after an install in a checkout, before packing, and when it installs from a git URL.
import { existsSync } from 'node:fs';
import { installDependencies, projectRoot, runOrExit } from './npm.js';

// With `npm install -g GIT_URL`, npm passes --global on and so installs no build tools.
if (!existsSync(`${projectRoot}/node_modules/esbuild`)) installDependencies('--ignore-scripts');
runOrExit(process.execPath, ['scripts/build.js']);
runOrExit(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.types.json']);
