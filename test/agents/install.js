import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { runOrExit } from '../../scripts/npm.js';
import { agents } from './agents.js';

const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'leasemux-test-agents');

/** The folder that holds the pinned version of an agent's program. It is installed on first use. */
export function install(name) {
  const { package: packageName, version } = agents[name];
  const prefix = join(cache, `${name}-${version}`);
  const programs = join(prefix, 'node_modules/.bin');
  // An interrupted install can leave the program without its dependencies.
  const finished = join(prefix, 'finished');
  if (existsSync(finished) && existsSync(join(programs, name))) return programs;

  console.error(`Installing ${packageName}@${version} into ${prefix}`);
  mkdirSync(prefix, { recursive: true });
  const flags = ['--prefix', prefix, '--no-audit', '--no-fund'];
  const PATH = `${dirname(process.execPath)}:${process.env.PATH}`;
  runOrExit('npm', ['install', ...flags, `${packageName}@${version}`], { ...process.env, PATH });
  // Otherwise PATH would fall through to the developer's own copy.
  if (!existsSync(join(programs, name)))
    throw new Error(`${packageName} installed no program called ${name}`);
  writeFileSync(finished, '');
  return programs;
}
