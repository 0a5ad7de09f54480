import type { ScreenView } from './capture.js';
import type { Tmux } from './gateway.js';

/** Puts the pane in copy mode, with the cursor on `row` near the middle of the screen. The program gets no input. */
export async function showInCopyMode(
  tmux: Tmux,
  paneId: string,
  row: number,
  { rows, firstRow, screenTop }: ScreenView,
): Promise<void> {
  const height = firstRow + rows.length - screenTop;
  const top = Math.max(0, Math.min(screenTop, row - Math.floor(height / 2)));
  const inCopyMode = (...words: string[]) => ['send-keys', '-t', paneId, '-X', ...words];
  await tmux.run(
    [
      // Copy mode shows the text as it was when the mode began.
      ['copy-mode', '-q', '-t', paneId],
      ['copy-mode', '-t', paneId],
      inCopyMode('goto-line', String(screenTop - top)),
      inCopyMode('top-line'),
      ...(row > top ? [inCopyMode('-N', String(row - top), 'cursor-down')] : []),
      inCopyMode('start-of-line'),
    ],
    { repeatable: true },
  );
}
