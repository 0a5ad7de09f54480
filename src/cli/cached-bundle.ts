import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';

/** A cache starts with its bundle's first line, which holds a digest: V8 itself compares only lengths. */
function cacheFor(filename: string, source: string): Buffer | undefined {
  const stamp = source.slice(0, source.indexOf('\n') + 1);
  try {
    const cache = readFileSync(`${filename}.cache`);
    return cache.toString('latin1', 0, stamp.length) === stamp ? cache.subarray(stamp.length) : undefined;
  } catch {
    return undefined;
  }
}

/** The exports of a bundle beside this one. Without a cache that fits, it is only slower to load. */
export function loadCachedBundle<Exports>(name: string): Promise<Exports> {
  const filename = join(dirname(import.meta.filename), name);
  const source = readFileSync(filename, 'latin1');
  const script = new Script(source, { filename, cachedData: cacheFor(filename, source) });
  const load = script.runInThisContext() as (require: typeof process.getBuiltinModule) => Promise<Exports>;
  return load(process.getBuiltinModule);
}
