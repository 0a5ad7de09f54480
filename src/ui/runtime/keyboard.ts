import { emitKeypressEvents, type Interface, type Key as Keypress } from 'node:readline';
import type { Key, Mouse } from '../state/key.js';
import { mouseReports } from './mouse-reports.js';

/** How long a lone ESC waits to become a sequence. */
const ESCAPE_MS = 30;
const PASTE_END = '\x1b[201~';
const renamed: Record<string, string> = { return: 'enter', escape: 'esc' };

function keysOf({ name = '', sequence = '', ctrl, meta }: Keypress): Key[] {
  if (/^\P{Cc}+$/u.test(sequence)) return [{ name: sequence === ' ' ? 'space' : sequence, text: sequence }];
  const plain = renamed[name] ?? name;
  if (plain === 'esc') return Array.from(sequence, () => ({ name: plain, text: '' }));
  // Never Esc and then the key, which would close a text box and run a command.
  if (meta || /^\x1b.$/su.test(sequence)) return [{ name: `alt+${plain || sequence.slice(1)}`, text: '' }];
  return [{ name: ctrl ? `ctrl+${plain}` : plain, text: '' }];
}

/** Ink 6's own input hook knows no pastes, and takes keys that arrive together for one. */
export function onKeys(
  input: NodeJS.ReadableStream,
  press: (key: Key) => void,
  point: (mouse: Mouse) => void = () => undefined,
): void {
  let pasted: string | null = null;
  let tail = '';
  let endedInEscape = false;
  let strays = 0;
  const isOfMouse = mouseReports(point);
  // Over a slow link, a report's ESC can arrive alone and be taken for the key. The rest is still no text.
  input.on('data', (chunk: Buffer) => {
    if (endedInEscape && pasted === null && /^\[<\d/.test(chunk.toString('latin1', 0, 3))) strays = 2;
    endedInEscape = false;
  });
  emitKeypressEvents(input, { escapeCodeTimeout: ESCAPE_MS } as unknown as Interface);
  input.on('keypress', (_: unknown, keypress: Keypress) => {
    if (pasted !== null) {
      // Found in the bytes, because an unfinished escape in the paste swallows the start of the mark.
      pasted += keypress.sequence ?? '';
      tail = (tail + (keypress.sequence ?? '')).slice(-PASTE_END.length);
      if (tail !== PASTE_END) return;
      press({ name: 'paste', text: pasted.slice(0, -tail.length).replace(/\r\n?/g, '\n') });
      pasted = null;
    } else if (keypress.name === 'paste-start') {
      pasted = tail = '';
    } else if (strays > 0) {
      if (--strays === 0) isOfMouse('\x1b[<');
    } else {
      const { sequence = '' } = keypress;
      endedInEscape = sequence === '\x1b';
      // Esc and a quick report arrive as one sequence.
      if (/^\x1b\x1b\[[<M]$/.test(sequence)) press({ name: 'esc', text: '' });
      if (!isOfMouse(sequence)) keysOf(keypress).forEach(press);
    }
  });
}
