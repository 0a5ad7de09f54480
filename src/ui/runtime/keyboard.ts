import { emitKeypressEvents, type Interface, type Key as Keypress } from 'node:readline';
import type { Key, Mouse } from '../state/key.js';
import { mouseReports } from './mouse-reports.js';

/** How long to wait after ESC for the rest of an escape sequence. */
const ESCAPE_MS = 30;
const PASTE_END = '\x1b[201~';
const renamed: Record<string, string> = { return: 'enter', escape: 'esc' };

/** Readline gives these no name, or the name of another key. */
const controlKeys: Record<string, Omit<Key, 'text'> | undefined> = {
  '\n': { name: 'enter', exact: 'ctrl+j' },
  '\b': { name: 'backspace', exact: 'ctrl+h' },
  '\0': { name: 'ctrl+space' },
  '\x1c': { name: 'ctrl+\\' },
  '\x1d': { name: 'ctrl+]' },
  '\x1e': { name: 'ctrl+^' },
  '\x1f': { name: 'ctrl+_' },
};

function keysOf({ name = '', sequence = '', ctrl, meta, shift }: Keypress): Key[] {
  if (/^\P{Cc}+$/u.test(sequence)) return [{ name: sequence === ' ' ? 'space' : sequence, text: sequence }];
  const control = controlKeys[sequence];
  if (control) return [{ ...control, text: '' }];
  const plain = renamed[name] ?? name;
  if (plain === 'esc') return Array.from(sequence, () => ({ name: plain, text: '' }));
  // Report Alt+key as one key. As Esc and then the key, it would close a text box and run a command.
  const alt = meta || /^\x1b.$/su.test(sequence);
  const base = plain || sequence.slice(1);
  const key = { name: `${alt ? 'alt+' : ctrl ? 'ctrl+' : ''}${base}`, text: '' };
  const exact = `${ctrl ? 'ctrl+' : ''}${alt ? 'alt+' : ''}${shift ? 'shift+' : ''}${base}`;
  return [exact === key.name ? key : { ...key, exact }];
}

/** Parses input. Ink 6's input hook has no bracketed paste, and merges keys that arrive together. */
export function onKeys(
  input: NodeJS.ReadableStream,
  press: (key: Key) => void,
  onMouse: (mouse: Mouse) => void = () => undefined,
): void {
  let pasted: string | null = null;
  let tail = '';
  let endedInEscape = false;
  let prefixKeysToSkip = 0;
  const consumeMouseReport = mouseReports(onMouse);
  // Over a slow link, a mouse report's ESC can arrive alone and be read as Esc. The rest must not become text.
  input.on('data', (chunk: Buffer) => {
    if (endedInEscape && pasted === null && /^\[<\d/.test(chunk.toString('latin1', 0, 3)))
      prefixKeysToSkip = 2;
    endedInEscape = false;
  });
  emitKeypressEvents(input, { escapeCodeTimeout: ESCAPE_MS } as unknown as Interface);
  input.on('keypress', (_: unknown, keypress: Keypress) => {
    if (pasted !== null) {
      // Search the raw text for the end marker, because an incomplete escape in the paste would hide its start.
      pasted += keypress.sequence ?? '';
      tail = (tail + (keypress.sequence ?? '')).slice(-PASTE_END.length);
      if (tail !== PASTE_END) return;
      press({ name: 'paste', text: pasted.slice(0, -tail.length).replace(/\r\n?/g, '\n') });
      pasted = null;
    } else if (keypress.name === 'paste-start') {
      pasted = tail = '';
    } else if (prefixKeysToSkip > 0) {
      if (--prefixKeysToSkip === 0) consumeMouseReport('\x1b[<');
    } else {
      const { sequence = '' } = keypress;
      endedInEscape = sequence === '\x1b';
      // Esc followed quickly by a mouse report arrives as one sequence.
      if (/^\x1b\x1b\[[<M]$/.test(sequence)) press({ name: 'esc', text: '' });
      if (!consumeMouseReport(sequence)) keysOf(keypress).forEach(press);
    }
  });
}
