import { readFileSync, statSync } from 'node:fs';
import { LeasemuxError, messageOf, systemCodeOf } from '../errors.js';
import { limits } from '../limits.js';

function encodingOf(bytes: Uint8Array): string {
  // Without a byte order mark, UTF-16 shows in the zero half of its first character.
  if ((bytes[0] === 0xff && bytes[1] === 0xfe) || bytes[1] === 0) return 'utf-16le';
  if ((bytes[0] === 0xfe && bytes[1] === 0xff) || bytes[0] === 0) return 'utf-16be';
  return 'utf-8';
}

/** Text as any editor saves it, without its byte order mark and with plain line ends. */
export function decodeUserText(bytes: Uint8Array, path: string): string {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');
  } catch {
    throw new LeasemuxError(
      'config_invalid',
      `${path} is neither UTF-8 nor UTF-16 text.`,
      'Save it as UTF-8.',
    );
  }
}

/** A file that people write by hand, or null if there is none. */
export function readUserText(path: string): string | null {
  let bytes: Buffer | undefined;
  try {
    const stats = statSync(path);
    // A pipe or a device could keep us reading for ever.
    if (!stats.isFile()) throw new Error('it is not a regular file');
    if (stats.size <= limits.configFileBytes) bytes = readFileSync(path);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(systemCodeOf(error) ?? '')) return null;
    throw new LeasemuxError(
      'config_invalid',
      `Cannot read ${path}: ${messageOf(error)}.`,
      'Make it readable, or remove it.',
    );
  }
  if (!bytes) throw new LeasemuxError('too_large', `${path} is over the limit of 1 MiB.`, 'Make it smaller.');
  return decodeUserText(bytes, path);
}
