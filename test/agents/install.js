import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { runOrExit } from '../../scripts/npm.js';
import { agents } from './agents.js';

const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'leasemux-test-agents');

function installFromNpm(prefix, packageName, version) {
  mkdirSync(prefix, { recursive: true });
  const flags = ['--prefix', prefix, '--no-audit', '--no-fund'];
  const PATH = `${dirname(process.execPath)}:${process.env.PATH}`;
  runOrExit('npm', ['install', ...flags, `${packageName}@${version}`], { ...process.env, PATH });
}

function installFromConda(prefix, packageName, version) {
  runOrExit('micromamba', ['create', '-y', '-p', prefix, '-c', 'conda-forge', `${packageName}=${version}`]);
}

/** The folder that holds the pinned version of an agent's program. It is installed on first use. */
export function install(name) {
  const { package: packageName, version, from, program = name } = agents[name];
  const prefix = join(cache, `${name}-${version}`);
  const programs = join(prefix, agents[name].programs ?? 'node_modules/.bin');
  // An interrupted install can leave the program without its dependencies.
  const finished = join(prefix, 'finished');
  if (existsSync(finished) && existsSync(join(programs, program))) return programs;

  console.error(`Installing ${packageName}@${version} into ${prefix}`);
  (from === 'conda-forge' ? installFromConda : installFromNpm)(prefix, packageName, version);
  // Otherwise PATH would fall through to the developer's own copy.
  if (!existsSync(join(programs, program)))
    throw new Error(`${packageName} installed no program called ${program}`);
  writeFileSync(finished, '');
  return programs;
}
