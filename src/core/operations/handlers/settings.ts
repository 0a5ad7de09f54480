import {
  isKeySetting,
  keySettingValue,
  requireKeySetting,
  withKeySetting,
} from '../../config/key-settings.js';
import { updatePreference } from '../../config/preferences-writer.js';
import {
  type PreferenceName,
  preferenceNames,
  type Preferences,
  preferencesPath,
  preferenceTable,
  readStoredPreferences,
} from '../../config/preferences.js';
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { didYouMean } from '../../format/suggest.js';

export interface Setting {
  name: string;
  value: unknown;
  warnings?: string[];
}

function requirePreference(name: string): PreferenceName {
  const found = preferenceNames.find((candidate) => candidate === name);
  if (found) return found;
  throw new LeasemuxError(
    'bad_input',
    `There is no preference "${name}".`,
    `${didYouMean(name, preferenceNames)}Run: lmx config ls`,
  );
}

export function list(call: Call): { path: string; preferences: Preferences } {
  return { path: preferencesPath(call.paths), preferences: call.preferences() };
}

export function get(call: Call, input: { name: string }): Setting {
  if (isKeySetting(input.name)) {
    requireKeySetting(input.name);
    return { name: input.name, value: keySettingValue(readStoredPreferences(call.paths).keys, input.name) };
  }
  const name = requirePreference(input.name);
  return { name, value: call.preferences()[name] };
}

async function setKeys(call: Call, name: string, value: string | undefined): Promise<Setting> {
  const written = await updatePreference(call, 'keys', (stored) => {
    const keys = withKeySetting(stored, name, value);
    call.note({ detail: name });
    return keys;
  });
  return { name, value: keySettingValue(written, name) };
}

/** Without a value, resets the preference to its default. */
export async function set(call: Call, input: { name: string; value?: string }): Promise<Setting> {
  if (isKeySetting(input.name)) return setKeys(call, input.name, input.value);
  const name = requirePreference(input.name);
  const preference = preferenceTable[name];
  const value = input.value === undefined ? undefined : preference.parse(input.value);
  if (input.value !== undefined && value === undefined) {
    throw new LeasemuxError('bad_input', `${name} must be ${preference.expected}.`, 'Nothing was changed.');
  }
  call.note({ detail: name });
  const write = () => updatePreference(call, name, () => value);
  const warnings = await (name === 'agent_profile'
    ? (await import('../../launch/change-agent-profile.js')).changeAgentProfile(
        call,
        input.value ?? '',
        write,
      )
    : write().then(() => []));
  return { name, value: value ?? preference.fallback, ...(warnings.length > 0 && { warnings }) };
}
