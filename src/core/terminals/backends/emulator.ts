import type { Terminal } from '@xterm/headless';
import type { Size } from '../../config/size.js';
import type { ScreenView } from '../../tmux/capture.js';

const SCROLLBACK = 5000;

export async function createEmulator({ columns, rows }: Size): Promise<Terminal> {
  const xterm = (await import('@xterm/headless')).default;
  return new xterm.Terminal({
    cols: columns,
    rows,
    scrollback: SCROLLBACK,
    allowProposedApi: true,
    logLevel: 'off',
  });
}

/** The screen after all output received so far has been rendered. */
export async function viewOf(emulator: Terminal, scrollback: number): Promise<ScreenView> {
  await new Promise<void>((resolve) => emulator.write('', resolve));
  const buffer = emulator.buffer.active;
  const firstRow = Math.max(0, buffer.baseY - scrollback);
  const rows: string[] = [];
  let joined = '';
  for (let row = firstRow; row < buffer.length; row++) {
    const text = buffer.getLine(row)?.translateToString(true) ?? '';
    rows.push(text);
    joined += buffer.getLine(row + 1)?.isWrapped && row + 1 < buffer.length ? text : `${text}\n`;
  }
  const cursor = { row: buffer.baseY + buffer.cursorY, column: buffer.cursorX };
  return {
    rows,
    joined,
    firstRow,
    screenTop: buffer.baseY,
    historyIsFull: buffer.baseY >= SCROLLBACK,
    cursor,
  };
}
