// Reads HEAD and the other refs outside `refs/` from git's reftable format: https://git-scm.com/docs/reftable
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isFile, readIfPossible } from '../system/files.js';

/** Refs are sorted, so those with upper-case names start the first block. A null value is a deletion. */
function* rootRefsIn(table: Buffer): Generator<[string, string | null]> {
  const hasHashId = table.readUInt8(4) === 2;
  const hashBytes = hasHashId && table.toString('latin1', 24, 28) === 's256' ? 32 : 20;
  const block = hasHashId ? 28 : 24;
  if (table.toString('latin1', block, block + 1) !== 'r') return;
  const blockEnd = table.readUIntBE(block + 1, 3);
  const recordsEnd = blockEnd - 2 - 3 * table.readUInt16BE(blockEnd - 2);
  let offset = block + 4;
  const take = (length: number, encoding: BufferEncoding) =>
    table.toString(encoding, offset, (offset += length));
  const varint = (high = 0): number => {
    const byte = table.readUInt8(offset++);
    const value = high * 128 + (byte & 127);
    return byte < 128 ? value : varint(value + 1);
  };
  for (let name = ''; offset < recordsEnd;) {
    const [shared, lengthAndType] = [varint(), varint()];
    name = name.slice(0, shared) + take(lengthAndType >>> 3, 'latin1');
    if (name >= 'refs/') return;
    varint();
    const type = lengthAndType & 7;
    if (type === 3) yield [name, `ref: ${take(varint(), 'utf8')}`];
    else yield [name, take(type * hashBytes, 'hex').slice(0, 2 * hashBytes) || null];
  }
}

/** What the ref's file would contain in a repository without reftable. Undefined if there is no such ref. */
export function reftableRef(gitDir: string, wanted: string): string | undefined {
  const list = join(gitDir, 'reftable/tables.list');
  const oldestFirst = isFile(list) ? (readIfPossible(list)?.match(/^[\w.-]+$/gm) ?? []) : [];
  const tables = oldestFirst.map((name) => join(gitDir, 'reftable', name));
  try {
    for (const table of tables.reverse().filter(isFile))
      for (const [name, value] of rootRefsIn(readFileSync(table)))
        if (name === wanted) return value ?? undefined;
  } catch {
    // git has just merged the table into another, or it is damaged.
  }
  return undefined;
}
