import {
  type PreferenceName,
  preferenceNames,
  type Preferences,
  preferencesPath,
  preferenceTable,
} from '../../config/preferences.js';
import { updatePreference } from '../../config/preferences-writer.js';
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { profileCatalogue } from '../../profiles/catalogue.js';
import { profileWarnings } from '../../profiles/warnings.js';
import { didYouMean } from '../../format/suggest.js';
import { withLock } from '../../store/queues.js';
import { launchLock } from '../../launch/launch.js';
import { agentsTerminals, profileInUse } from '../../launch/profile.js';
import { rootFor } from '../../workspaces/root.js';
import { loadInventory } from '../../workspaces/inventory.js';
import { getKeys, isKeySetting, setKeys } from './key-settings.js';

export interface Setting {
  name: string;
  value: unknown;
  warnings?: string[];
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
  if (isKeySetting(input.name)) return { name: input.name, value: getKeys(call, input.name) };
  const name = known(input.name);
  return { name, value: call.preferences()[name] };
}

/** Returns the profile's warnings, which no agent would pass on. */
async function changeAgentProfile(
  call: Call,
  profile: string,
  write: () => Promise<unknown>,
): Promise<string[]> {
  const warnings = profile
    ? await profileWarnings((await profileCatalogue(call, rootFor(call))).resolve([profile]))
    : [];
  // Under the launch lock, so that no terminal starts between the check and the change.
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

/** Without a value, the default comes back. */
export async function set(call: Call, input: { name: string; value?: string }): Promise<Setting> {
  if (isKeySetting(input.name))
    return { name: input.name, value: await setKeys(call, input.name, input.value) };
  const name = known(input.name);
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
