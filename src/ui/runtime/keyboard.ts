import { emitKeypressEvents, type Interface, type Key as Keypress } from 'node:readline';
import type { Key } from '../state/key.js';

/** How long a lone ESC waits to become a sequence. */
const ESCAPE_MS = 30;
const renamed: Record<string, string> = { return: 'enter', escape: 'esc' };
const editingChords = new Set(['b', 'f', 'backspace', 'left', 'right']);

function keysOf({ name = '', sequence = '', ctrl, meta }: Keypress): Key[] {
  if (/^\P{Cc}+$/u.test(sequence)) return [{ name: sequence === ' ' ? 'space' : sequence, text: sequence }];
  const plain = renamed[name] ?? name;
  if (plain === 'esc') return Array.from(sequence, () => ({ name: plain, text: '' }));
  if (meta && editingChords.has(plain)) return [{ name: `alt+${plain}`, text: '' }];
  // Esc and a quick next key arrive as one chord.
  if (sequence.startsWith('\x1b') && (meta || sequence.length === 2)) {
    return [{ name: 'esc', text: '' }, ...keysOf({ name, sequence: sequence.slice(1), ctrl })];
  }
  return [{ name: ctrl ? `ctrl+${plain}` : plain, text: '' }];
}

/** Ink 6's own input hook knows no pastes, and takes keys that arrive together for one. */
export function onKeys(input: NodeJS.ReadableStream, press: (key: Key) => void): void {
  let pasted: string | null = null;
  emitKeypressEvents(input, { escapeCodeTimeout: ESCAPE_MS } as unknown as Interface);
  input.on('keypress', (_: unknown, keypress: Keypress) => {
    if (keypress.name === 'paste-start') {
      pasted = '';
    } else if (keypress.name === 'paste-end') {
      press({ name: 'paste', text: (pasted ?? '').replace(/\r\n?/g, '\n') });
      pasted = null;
    } else if (pasted !== null) {
      pasted += keypress.sequence ?? '';
    } else {
      keysOf(keypress).forEach(press);
    }
  });
}
