import {
  type PreferenceName,
  preferenceNames,
  type Preferences,
  preferencesPath,
  preferenceTable,
} from '../../config/preferences.js';
import { writePreference } from '../../config/preferences-writer.js';
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { didYouMean } from '../../spelling.js';
import { withLock } from '../../store/queues.js';

export interface Setting {
  name: PreferenceName;
  value: Preferences[PreferenceName];
}

function known(name: string): PreferenceName {
  const found = preferenceNames.find((candidate) => candidate === name);
  if (found) return found;
  throw new LeasemuxError(
    'bad_input',
    `There is no preference "${name}".`,
    `${didYouMean(name, preferenceNames)}List them with: lmx config`,
  );
}

export function list(call: Call): { path: string; preferences: Preferences } {
  return { path: preferencesPath(call.paths), preferences: call.preferences() };
}

export function get(call: Call, input: { name: string }): Setting {
  const name = known(input.name);
  return { name, value: call.preferences()[name] };
}

/** Without a value, the default comes back. */
export async function set(call: Call, input: { name: string; value?: string }): Promise<Setting> {
  const name = known(input.name);
  const preference = preferenceTable[name];
  const value = input.value === undefined ? undefined : preference.parse(input.value);
  if (input.value !== undefined && value === undefined) {
    throw new LeasemuxError('bad_input', `${name} must be ${preference.expected}.`, 'Nothing was changed.');
  }
  call.note({ detail: name });
  await withLock(call, 'preferences', () => writePreference(call.paths, name, value));
  return { name, value: value ?? preference.fallback };
}
