import { LeasemuxError } from '../../errors.js';
import { didYouMean } from '../../format/suggest.js';
import { limits } from '../../limits.js';

// The sequences that xterm sends. Cursor and function keys encode their modifiers as a parameter.
const plainKeys = new Map(
  Object.entries({ Enter: '\r', Tab: '\t', BTab: '\x1b[Z', Escape: '\x1b', Space: ' ', BSpace: '\x7f' }),
);
const cursorKeys = new Map(
  Object.entries({ Up: 'A', Down: 'B', Right: 'C', Left: 'D', Home: 'H', End: 'F' }),
);
const ss3Keys = new Map(Object.entries({ F1: 'P', F2: 'Q', F3: 'R', F4: 'S' }));
const tildeKeys = new Map(
  Object.entries({
    Insert: 2,
    Delete: 3,
    PageUp: 5,
    PageDown: 6,
    F5: 15,
    F6: 17,
    F7: 18,
    F8: 19,
    F9: 20,
    F10: 21,
    F11: 23,
    F12: 24,
  }),
);
const aliases = Object.entries({
  Esc: 'Escape',
  Return: 'Enter',
  Backspace: 'BSpace',
  IC: 'Insert',
  DC: 'Delete',
  PPage: 'PageUp',
  PgUp: 'PageUp',
  NPage: 'PageDown',
  PgDn: 'PageDown',
});

const keyNames = [plainKeys, cursorKeys, ss3Keys, tildeKeys].flatMap((keys) => [...keys.keys()]);
const spellings = new Map(
  [...keyNames.map((name) => [name, name] as const), ...aliases].map(([spelling, name]) => [
    spelling.toLowerCase(),
    name,
  ]),
);

interface Key {
  base: string;
  control: boolean;
  meta: boolean;
  shift: boolean;
}

function parseKey(word: string): Key {
  const [, modifiers = '', rest = ''] = /^((?:[CMS]-)*)(.+)$/i.exec(word.replace(/^\^(?=.)/, 'C-')) ?? [];
  const has = (letter: string) => modifiers.toUpperCase().includes(letter);
  const base = spellings.get(rest.toLowerCase()) ?? (has('C') ? rest.toLowerCase() : rest);
  if (base === 'Tab' && has('S')) return { base: 'BTab', control: has('C'), meta: has('M'), shift: false };
  return { base, control: has('C'), meta: has('M'), shift: has('S') };
}

/** The bytes of a key, or null if a terminal cannot encode it. tmux would type such a key's name as text. */
export function keyBytes(word: string, applicationCursor = false): string | null {
  const { base, control, meta, shift } = parseKey(word);
  const modifier = 1 + Number(shift) + 2 * Number(meta) + 4 * Number(control);
  const letter = cursorKeys.get(base) ?? ss3Keys.get(base);
  if (letter && modifier > 1) return `\x1b[1;${modifier}${letter}`;
  if (letter) return `\x1b${applicationCursor || ss3Keys.has(base) ? 'O' : '['}${letter}`;
  if (tildeKeys.has(base)) return `\x1b[${tildeKeys.get(base)}${modifier > 1 ? `;${modifier}` : ''}~`;

  const character = plainKeys.get(base) ?? (/^[^\p{C}\s]$/u.test(base) ? base : null);
  if (character === null || shift || (control && !/^[a-z@[\\\]^_ ]$/.test(character))) return null;
  return (meta ? '\x1b' : '') + (control ? String.fromCharCode(character.charCodeAt(0) & 0x1f) : character);
}

/** Parses a list such as `'C-c Up'` into tmux key names. */
export function parseKeys(text: string): string[] {
  const words = text.split(/\s+/).filter(Boolean);
  if (words.length > limits.keysPerSend) {
    throw new LeasemuxError(
      'too_large',
      `Too many keys: the limit is ${limits.keysPerSend} per send.`,
      'Send them in parts, or as text.',
    );
  }
  return words.map((word) => {
    if (keyBytes(word) === null) {
      throw new LeasemuxError(
        'bad_input',
        `"${word}" is not a key that can be sent to a terminal.`,
        `${didYouMean(word, keyNames)}Use a name such as Enter, Escape, Tab, Up, F5, C-c or M-b, or a single character.`,
      );
    }
    const { base, control, meta, shift } = parseKey(word);
    return `${control ? 'C-' : ''}${meta ? 'M-' : ''}${shift ? 'S-' : ''}${base}`;
  });
}
