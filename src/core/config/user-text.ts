import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { LeasemuxError, messageOf, systemCodeOf } from '../errors.js';
import { formatBytes, limits } from '../limits.js';

/** Decodes UTF-8, or UTF-16 with a byte order mark. Removes the mark, and converts line endings to LF. */
export function decodeUserText(bytes: Uint8Array, path: string): string {
  const text = legacyHookDecode(bytes);
  // Bytes in another encoding come out as replacement characters or NULs.
  const invalidAt = text.search(isUtf8(bytes) ? /\0/ : /[\0\ufffd]/);
  if (invalidAt === -1) return text.replace(/\r\n?/g, '\n');
  const line = text.slice(0, invalidAt).split('\n').length;
  throw new LeasemuxError(
    'config_invalid',
    `${path}:${line}: the file is neither UTF-8 nor UTF-16 with a byte order mark.`,
    'Save it as UTF-8.',
    { file: path, line },
  );
}

/** Reads a hand-written config file. Returns null if it does not exist. */
export function readUserText(path: string): string | null {
  let bytes: Buffer | undefined;
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return null;
    // Reading a pipe or a device could block forever.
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
  if (!bytes)
    throw new LeasemuxError(
      'too_large',
      `${path} is over the limit of ${formatBytes(limits.configFileBytes)}.`,
      'Make it smaller.',
    );
  return decodeUserText(bytes, path);
}
