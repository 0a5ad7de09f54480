// Translates the keys of live typing into what tmux sends.
import type { Key } from './key.js';

/** A key by its name in tmux, or text to paste. */
export type Stroke = { key: string } | { text: string };

const modifiers: Record<string, string | undefined> = { ctrl: 'C-', alt: 'M-', shift: 'S-' };
const namedKeys = new Map([
  ...[
    'Enter',
    'Tab',
    'Space',
    'Up',
    'Down',
    'Left',
    'Right',
    'Home',
    'End',
    'Insert',
    'Delete',
    'PageUp',
    'PageDown',
  ]
    .concat(Array.from({ length: 12 }, (_, index) => `F${index + 1}`))
    .map((name) => [name.toLowerCase(), name] as const),
  ['esc', 'Escape'],
  ['backspace', 'BSpace'],
]);

const isVisibleCharacter = (text: string) => /^[^\p{C}\s]$/u.test(text);

/** Undefined for a key that tmux has no name for. */
export function strokeOf({ name, text, exact = name }: Key): Stroke | undefined {
  if (name === 'space') return { key: 'Space' };
  if (name === 'paste' || text)
    return name !== 'paste' && isVisibleCharacter(text) ? { key: text } : { text };
  const [, held = '', base = ''] = /^((?:(?:ctrl|alt|shift)\+)*)(.+)$/u.exec(exact) ?? [];
  const prefix = held.replace(/(\w+)\+/g, (_, modifier: string) => modifiers[modifier] ?? '');
  if (!isVisibleCharacter(base))
    return namedKeys.has(base) ? { key: `${prefix}${namedKeys.get(base)}` } : undefined;
  return { key: prefix.endsWith('S-') ? prefix.slice(0, -2) + base.toUpperCase() : prefix + base };
}

/** Splits off as many strokes as one write can take: a paste, then keys. */
export function firstBatch(strokes: readonly Stroke[], maxKeys: number) {
  const [first] = strokes;
  const text = first && 'text' in first ? first.text : undefined;
  const start = text === undefined ? 0 : 1;
  const keys: string[] = [];
  for (const stroke of strokes.slice(start, start + maxKeys)) {
    if ('text' in stroke) break;
    keys.push(stroke.key);
  }
  return { text, keys, rest: strokes.slice(start + keys.length) };
}
