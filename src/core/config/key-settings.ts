// The `keys` and `keys.ACTION` preferences, as `config get`, `set` and `unset` see them.
import { LeasemuxError } from '../errors.js';
import { isAction, isObject, readKeymap, unknownAction } from './keymap.js';

type Keys = Record<string, unknown>;

const badInput = (message: string, hint = 'Nothing was changed.') =>
  new LeasemuxError('bad_input', message, hint);

export const isKeySetting = (name: string) => name === 'keys' || name.startsWith('keys.');
const actionOf = (name: string) => name.slice('keys.'.length);

const asKeys = (stored: unknown): Keys => (isObject(stored) ? stored : {});

function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Accepts `S`, `n,down`, `n down` or a JSON list. A comma with nothing after it is the comma key. */
function parseKeyList(text: string): unknown {
  const json = tryParseJson(text);
  if (Array.isArray(json)) return json;
  const keys = text.trim().split(/(?<=\S),\s*(?=\S)|\s+/);
  return keys.length > 1 ? keys : text.trim() || text;
}

/** Validates only `given`, so that one invalid entry in the file does not prevent fixing another. */
function merge(given: Keys, stored: Keys): Keys {
  const valid = Object.entries(stored).filter(([action, keys]) => !readKeymap({ [action]: keys }).error);
  const { error, taken } = readKeymap({ ...Object.fromEntries(valid), ...given });
  if (error) throw badInput(error);
  const conflict = taken.find(({ by }) => Object.hasOwn(given, by));
  if (!conflict) return { ...stored, ...given };
  throw badInput(
    `${conflict.key} would be bound to both ${conflict.from} and ${conflict.by}.`,
    `First give ${conflict.from} another key, or none. Run: lmx config set keys.${conflict.from} KEY`,
  );
}

function applySetting(stored: Keys, name: string, value: string | undefined): Keys {
  if (name === 'keys') {
    const given = value === undefined ? {} : tryParseJson(value);
    if (isObject(given)) return merge(given, {});
    throw badInput('keys must be a JSON object.', 'Or change one action. Run: lmx config set keys.send S');
  }
  const action = actionOf(name);
  if (value !== undefined) return merge({ [action]: parseKeyList(value) }, stored);
  if (!isAction(action) && !Object.hasOwn(stored, action)) throw badInput(unknownAction(action));
  return Object.fromEntries(Object.entries(stored).filter(([other]) => other !== action));
}

/** The `keys` preference after `name` is set to `value`, or unset. Undefined if it would be empty. */
export function withKeySetting(stored: unknown, name: string, value: string | undefined): Keys | undefined {
  const keys = applySetting(asKeys(stored), name, value);
  return Object.keys(keys).length > 0 ? keys : undefined;
}

export function requireKeySetting(name: string): void {
  if (name !== 'keys' && !isAction(actionOf(name)))
    throw badInput(unknownAction(actionOf(name)), 'The reference lists the actions and their keys.');
}

export function keySettingValue(stored: unknown, name: string): Keys | string {
  const keys = asKeys(stored);
  if (name === 'keys') return keys;
  const action = actionOf(name);
  return (isAction(action) && readKeymap(keys).keymap[action].join(' ')) || 'none';
}
