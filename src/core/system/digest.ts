import { closeSync, openSync, readSync } from 'node:fs';

// Loaded lazily, because node:crypto would add milliseconds to `lmx ls`.
const crypto = () => process.getBuiltinModule('node:crypto');

/** Reads /dev/urandom directly, so that `lmx send` does not need to load node:crypto. */
export function randomHex(digits: number): string {
  const bytes = Buffer.alloc(digits);
  const source = openSync('/dev/urandom', 'r');
  readSync(source, bytes);
  closeSync(source);
  return bytes.toString('hex').slice(0, digits);
}

export function hashHex(content: string | Uint8Array, digits: number): string {
  return crypto().createHash('sha256').update(content).digest('hex').slice(0, digits);
}

export const randomUuid = (): string => crypto().randomUUID();

/** FNV-1a, for short names where collisions are not a security risk. Does not load node:crypto. */
export function quickHash(text: string): string {
  const mix = (hash: bigint, byte: number) => BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return Buffer.from(text).reduce(mix, 0xcbf29ce484222325n).toString(16);
}
