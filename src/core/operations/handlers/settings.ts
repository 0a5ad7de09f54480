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
import { agentsTerminals, profileInUse } from '../../launch/profile.js';
import { launchLock } from '../../launch/start.js';
import { profileCatalogue } from '../../profiles/catalogue.js';
import { profileWarnings } from '../../profiles/warnings.js';
import { withLock } from '../../store/queues.js';
import { loadInventory } from '../../workspaces/inventory.js';
import { rootFor } from '../../workspaces/root.js';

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

/** Returns the profile's warnings now, because later they would reach only agents. */
async function changeAgentProfile(
  call: Call,
  profile: string,
  write: () => Promise<unknown>,
): Promise<string[]> {
  const warnings = profile
    ? await profileWarnings((await profileCatalogue(call, rootFor(call))).resolve([profile]))
    : [];
  // Hold the launch lock, so that no terminal starts between the check and the change.
  await withLock(call, launchLock(call), async () => {
    const open = call.tmux.isInstalled
      ? agentsTerminals((await loadInventory(call, { claim: false })).workspaces)
      : [];
    if (open.length > 0 && profile !== call.preferences().agent_profile)
      throw profileInUse('agent_profile', open);
    await write();
  });
  return warnings;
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
    ? changeAgentProfile(call, input.value ?? '', write)
    : write().then(() => []));
  return { name, value: value ?? preference.fallback, ...(warnings.length > 0 && { warnings }) };
}
