// Reads the `keys` preference.
import { didYouMean } from '../format/suggest.js';
import { type ActionName, actionNames, keyTable } from './key-table.js';

export type Keymap = Record<ActionName, readonly string[]>;

/** Always quits and cannot be rebound, so that no keymap can trap the user in the TUI. */
export const QUIT_KEY = 'ctrl+c';

export const defaultKeymap = Object.fromEntries(
  actionNames.map((action): [string, readonly string[]] => [action, keyTable[action].keys]),
) as Keymap;

/**
 * The default keys of the first release. Any other default was added when users may already have bound its
 * key, so it gives way to theirs without a warning. Its action is still in the command palette.
 */
const originalKeys = new Set([
  ...'osatHdnrw/vzKJFyjkgGhl1234q?',
  ...'enter tab space esc down up left right ctrl+d ctrl+u pagedown pageup home end'.split(' '),
]);

const namedKeys = [
  ...'enter tab space esc backspace delete insert up down left right home end pageup pagedown'.split(' '),
  ...'up down left right'.split(' ').map((arrow) => `ctrl+${arrow}`),
  ...Array.from({ length: 12 }, (_, index) => `f${index + 1}`),
  // A terminal sends ctrl+h, i, j and m as backspace, tab and enter.
  ...Array.from('abcdefgklnopqrstuvwxyz', (letter) => `ctrl+${letter}`),
];
const aliases = new Map(Object.entries({ escape: 'esc', return: 'enter', ' ': 'space' }));

/** Returns the TUI's name for a key, or undefined if it is unknown. Also accepts `Enter` and tmux's `C-x`. */
function normaliseKey(given: unknown): string | undefined {
  if (typeof given !== 'string') return undefined;
  if (/^[^\p{C}\s]$/u.test(given)) return given;
  const name = given.toLowerCase().replace(/^(c|ctrl)-/, 'ctrl+');
  return aliases.get(name) ?? namedKeys.find((known) => known === name);
}

export const isAction = (name: string): name is ActionName => Object.hasOwn(keyTable, name);

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const unknownAction = (name: string) =>
  `There is no action "${name}". ${didYouMean(name, actionNames) || `The actions are ${actionNames.join(', ')}.`}`.trim();

function unknownKey(action: string, key: unknown): string {
  const advice =
    (typeof key === 'string' && didYouMean(key, namedKeys)) ||
    'A key is one character, or a name such as enter, f5 or ctrl+x.';
  return `${action}: there is no key ${JSON.stringify(key)}. ${advice}`.trim();
}

export interface ParsedKeymap {
  /** The default keymap if the preference is invalid. */
  keymap: Keymap;
  error?: string;
  /** Original default keys that the preference reassigns to another action. */
  taken: { key: string; from: ActionName; by: ActionName }[];
}

/** Never throws: an invalid preference is reported in the result. */
export function readKeymap(preference: unknown): ParsedKeymap {
  const invalid = (error: string) => ({ keymap: defaultKeymap, error, taken: [] });
  if (!isObject(preference)) return invalid('keys must be an object, such as {"send": "S"}.');

  const owners = new Map<string, ActionName>();
  for (const [action, given] of Object.entries(preference)) {
    if (!isAction(action)) return invalid(unknownAction(action));
    for (const spelling of given === 'none' ? [] : [given].flat()) {
      const key = normaliseKey(spelling);
      if (key === undefined) return invalid(unknownKey(action, spelling));
      if (key === QUIT_KEY && action !== 'quit') return invalid(`${action}: ${QUIT_KEY} always quits.`);
      const owner: ActionName = owners.get(key) ?? action;
      if (owner !== action) return invalid(`${key} is bound to both ${owner} and ${action}.`);
      owners.set(key, action);
    }
  }

  const taken: ParsedKeymap['taken'] = [];
  for (const action of actionNames.filter((name) => !Object.hasOwn(preference, name))) {
    for (const key of defaultKeymap[action]) {
      const by = owners.get(key);
      if (!by) owners.set(key, action);
      else if (originalKeys.has(key)) taken.push({ key, from: action, by });
    }
  }
  const keymap = { ...defaultKeymap };
  for (const action of actionNames)
    keymap[action] = [...owners.keys()].filter((key) => owners.get(key) === action);
  return { keymap, taken };
}
