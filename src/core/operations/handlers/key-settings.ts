// `config get`, `set` and `unset` for `keys` and `keys.ACTION`.
import { isAction, isObject, readKeymap, unknownAction } from '../../config/keymap.js';
import { readStoredPreferences } from '../../config/preferences.js';
import { updatePreference } from '../../config/preferences-writer.js';
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';

type Keys = Record<string, unknown>;

const refusal = (message: string, hint = 'Nothing was changed.') =>
  new LeasemuxError('bad_input', message, hint);

export const isKeySetting = (name: string) => name === 'keys' || name.startsWith('keys.');
const actionIn = (name: string) => name.slice('keys.'.length);

const asKeys = (stored: unknown): Keys => (isObject(stored) ? stored : {});

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** `S`, `n,down`, `n down` or a JSON list. A comma with nothing after it is the key itself. */
function keysIn(text: string): unknown {
  const json = jsonIn(text);
  if (Array.isArray(json)) return json;
  const keys = text.trim().split(/(?<=\S),\s*(?=\S)|\s+/);
  return keys.length > 1 ? keys : text.trim() || text;
}

/** Only what is `given` is judged, so that one mistake in the file does not stand in the way of mending another. */
function checked(given: Keys, stored: Keys): Keys {
  const sound = Object.entries(stored).filter(([action, keys]) => !readKeymap({ [action]: keys }).mistake);
  const { mistake, taken } = readKeymap({ ...Object.fromEntries(sound), ...given });
  if (mistake) throw refusal(mistake);
  const clash = taken.find(({ by }) => Object.hasOwn(given, by));
  if (!clash) return { ...stored, ...given };
  throw refusal(
    `${clash.key} would be the key of both ${clash.from} and ${clash.by}.`,
    `First give ${clash.from} another key, or none: lmx config set keys.${clash.from} KEY`,
  );
}

function changed(stored: Keys, name: string, value: string | undefined): Keys {
  if (name === 'keys') {
    const given = value === undefined ? {} : jsonIn(value);
    if (isObject(given)) return checked(given, {});
    throw refusal('keys must be a JSON object.', 'To change one action: lmx config set keys.send S');
  }
  const action = actionIn(name);
  if (value !== undefined) return checked({ [action]: keysIn(value) }, stored);
  if (!isAction(action) && !Object.hasOwn(stored, action)) throw refusal(unknownAction(action));
  return Object.fromEntries(Object.entries(stored).filter(([other]) => other !== action));
}

function valueOf(name: string, keys: Keys): Keys | string {
  if (name === 'keys') return keys;
  const action = actionIn(name);
  return (isAction(action) && readKeymap(keys).keymap[action].join(' ')) || 'none';
}

export function getKeys(call: Call, name: string): Keys | string {
  if (name !== 'keys' && !isAction(actionIn(name)))
    throw refusal(unknownAction(actionIn(name)), 'The reference lists them with their keys.');
  return valueOf(name, asKeys(readStoredPreferences(call.paths).keys));
}

export async function setKeys(call: Call, name: string, value: string | undefined): Promise<Keys | string> {
  const written = await updatePreference(call, 'keys', (stored) => {
    const keys = changed(asKeys(stored), name, value);
    call.note({ detail: name });
    return Object.keys(keys).length > 0 ? keys : undefined;
  });
  return valueOf(name, written ?? {});
}
