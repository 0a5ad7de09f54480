import { mkdirSync } from 'node:fs';
import type { Paths } from '../system/environment.js';
import { readStoredPreferences } from './preferences.js';

/** Undefined removes the key. `conf` loses concurrent writes, so the caller holds a lock. */
export async function writePreference(paths: Paths, name: string, value: unknown): Promise<void> {
  const { default: Conf } = await import('conf');
  // First, so that a damaged file is reported in our words.
  readStoredPreferences(paths);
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
