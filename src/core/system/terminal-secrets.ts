// Masking needs a terminal's secrets, and we never store them. Linux shows them in the environment of its
// process. Elsewhere, a helper keeps them in memory while the terminal runs, and serves a private socket.
import { readIfPossible } from './files.js';
import { processSource, valuesOf } from './processes.js';

export const KEEPER_TIMEOUT_MS = 10_000;

export interface SecretOwner {
  pid: number;
  /** The terminal's state directory. */
  folder: string;
}

/** This file names the socket, because the state directory's path can be too long for a socket. */
export const keeperAddressPath = ({ folder, pid }: SecretOwner) => `${folder}/secret-keeper.${pid}`;

async function askKeeper(owner: SecretOwner): Promise<string[]> {
  const path = readIfPossible(keeperAddressPath(owner));
  if (!path) return [];
  const { connect } = process.getBuiltinModule('node:net');
  const { json } = process.getBuiltinModule('node:stream/consumers');
  const socket = connect(path).setTimeout(KEEPER_TIMEOUT_MS, () => socket.destroy());
  return json(socket).catch(() => []) as Promise<string[]>;
}

/** The values of the secret variables `names`. There are fewer values than names if some are unavailable. */
export async function secretsOf(owner: SecretOwner, names: readonly string[]): Promise<string[]> {
  if (names.length === 0) return [];
  return processSource.exposesEnvironments ? valuesOf(owner.pid, names) : askKeeper(owner);
}
