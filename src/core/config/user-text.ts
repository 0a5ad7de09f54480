import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { LeasemuxError, messageOf, systemCodeOf } from '../errors.js';
import { limits } from '../limits.js';

/** Text in UTF-8, or in UTF-16 with a byte order mark. The mark is removed, and every line ends in LF. */
export function decodeUserText(bytes: Uint8Array, path: string): string {
  const text = legacyHookDecode(bytes);
  // Bytes in another encoding come out as replacement characters or NULs.
  const damageAt = text.search(isUtf8(bytes) ? /\0/ : /[\0\ufffd]/);
  if (damageAt === -1) return text.replace(/\r\n?/g, '\n');
  const line = text.slice(0, damageAt).split('\n').length;
  throw new LeasemuxError(
    'config_invalid',
    `${path}:${line}: the file is neither UTF-8 nor UTF-16 with a byte order mark.`,
    'Save it as UTF-8.',
    { file: path, line },
  );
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
