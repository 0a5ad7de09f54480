import { mkdirSync } from 'node:fs';
import { withLock } from '../store/queues.js';
import type { Paths } from '../system/environment.js';
import { readStoredPreferences } from './preferences.js';

async function write(paths: Paths, name: string, value: unknown): Promise<void> {
  const { default: Conf } = await import('conf');
  mkdirSync(paths.config, { recursive: true });
  const conf = new Conf<Record<string, unknown>>({
    cwd: paths.config,
    configFileMode: 0o600,
    accessPropertiesByDotNotation: false,
    deserialize: () => readStoredPreferences(paths),
  });
  if (value === undefined) conf.delete(name);
  else conf.set(name, value);
}

/** Stores and returns `update(storedValue)`. A result of undefined removes the key. */
export function updatePreference<Value>(
  call: Parameters<typeof withLock>[0] & { paths: Paths },
  name: string,
  update: (stored: unknown) => Value,
): Promise<Value> {
  // Without a lock, `conf` loses concurrent writes.
  return withLock(call, 'preferences', async () => {
    // Read it before `conf` does, so that a corrupt file gets our error message.
    const value = update(readStoredPreferences(call.paths)[name]);
    await write(call.paths, name, value);
    return value;
  });
}
