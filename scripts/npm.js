import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';

export const projectRoot = resolve(import.meta.dirname, '..');

/** Runs a program in the project, and ends this script if it fails. */
export function runOrExit(program, args, env = process.env) {
  const { status, error } = spawnSync(program, args, { cwd: projectRoot, env, stdio: 'inherit' });
  if (error) console.error(`Cannot run ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** Installs into this folder, even when the npm that runs us was given --global or --omit=dev. */
export function installDependencies(...flags) {
  const isInherited = (name) => /^npm_config_(global|location|prefix|omit|dry_run)$/i.test(name);
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isInherited(name)));
  runOrExit('npm', ['ci', '--include=dev', '--no-audit', '--no-fund', ...flags], env);
}
