// Starts the helper that terminal-secrets.ts asks.
import { spawn } from 'node:child_process';
import { makeFolder } from './files.js';
import { helperArgv } from './helpers.js';
import { processSource } from './processes.js';
import { KEEPER_TIMEOUT_MS, type SecretOwner } from './terminal-secrets.js';

/** Resolves once `secretsOf` returns the values, or the helper has failed. */
export async function keepSecrets(owner: SecretOwner, values: readonly string[]): Promise<void> {
  if (processSource.exposesEnvironments) return;
  const [program = '', ...args] = helperArgv('secret-keeper', makeFolder(owner.folder), String(owner.pid));
  const env = { TMPDIR: process.env.TMPDIR };
  const keeper = spawn(program, args, { cwd: '/', env, detached: true, stdio: ['pipe', 'pipe', 'ignore'] });
  keeper.stdin.on('error', () => undefined).end(JSON.stringify(values));
  await new Promise((resolve) => {
    keeper.on('error', resolve).on('exit', resolve).stdout.once('data', resolve);
    setTimeout(resolve, KEEPER_TIMEOUT_MS).unref();
  });
  keeper.stdout.destroy();
  keeper.unref();
}
