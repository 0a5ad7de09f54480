// Masking needs a terminal's secrets, and we never store them. Linux shows them in the environment of its
// process. Elsewhere, a helper keeps them in memory while the terminal runs, and serves a private socket.
import { spawn } from 'node:child_process';
import { helperArgv } from './helpers.js';
import { makeFolder, readIfPossible } from './files.js';
import { processSource, valuesOf } from './processes.js';

const TIMEOUT_MS = 10_000;

export interface SecretOwner {
  pid: number;
  /** The terminal's state directory. */
  folder: string;
}

/** This file names the socket, because the state directory's path can be too long for a socket. */
export const keeperAddressPath = ({ folder, pid }: SecretOwner) => `${folder}/secret-keeper.${pid}`;

/** Resolves once `secretsOf` returns the values, or the helper has failed. */
export async function keepSecrets(owner: SecretOwner, values: readonly string[]): Promise<void> {
  if (processSource.exposesEnvironments) return;
  const [program = '', ...args] = helperArgv('secret-keeper', makeFolder(owner.folder), String(owner.pid));
  const env = { TMPDIR: process.env.TMPDIR };
  const keeper = spawn(program, args, { cwd: '/', env, detached: true, stdio: ['pipe', 'pipe', 'ignore'] });
  keeper.stdin.on('error', () => undefined).end(JSON.stringify(values));
  await new Promise((resolve) => {
    keeper.on('error', resolve).on('exit', resolve).stdout.once('data', resolve);
    setTimeout(resolve, TIMEOUT_MS).unref();
  });
  keeper.stdout.destroy();
  keeper.unref();
}

async function askKeeper(owner: SecretOwner): Promise<string[]> {
  const path = readIfPossible(keeperAddressPath(owner));
  if (!path) return [];
  const { connect } = process.getBuiltinModule('node:net');
  const { json } = process.getBuiltinModule('node:stream/consumers');
  const socket = connect(path).setTimeout(TIMEOUT_MS, () => socket.destroy());
  return json(socket).catch(() => []) as Promise<string[]>;
}

/** The values of the secret variables `names`. There are fewer values than names if some are unavailable. */
export async function secretsOf(owner: SecretOwner, names: readonly string[]): Promise<string[]> {
  if (names.length === 0) return [];
  return processSource.exposesEnvironments ? valuesOf(owner.pid, names) : askKeeper(owner);
}
