import { lastBytes } from '../text.js';
import type { CaptureOptions } from '../tmux/capture.js';
import type { TerminalHandle } from './handle.js';
import { type Bounds, cursorAt, type Page } from './run/paging.js';
import { beginRun, endRun, openRun } from './run/runs.js';
import { replaceSpool, spoolSize } from './run/spool.js';

/** Without the padding that the screen adds to each line and below the last. */
export function trimScreen(screen: string): string {
  return screen
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .trimEnd();
}

/** Past the limit the newest text is kept, and the cursor pages through a copy of all of it. */
export async function read(
  terminal: TerminalHandle,
  options: CaptureOptions,
  { maxBytes }: Bounds,
): Promise<Page> {
  // tmux's notice on a dead pane pushes the top line, often the only one, into the history.
  const scrollback = Math.max(options.scrollback ?? 0, terminal.exited ? 1 : 0);
  const whole = trimScreen(await terminal.capture({ ...options, scrollback })).replace(
    /\n{3,}(?=.*Pane is dead.*$)/,
    '\n\n',
  );
  const text = lastBytes(whole, maxBytes);
  if (text.length === whole.length) {
    const running = openRun(terminal);
    return {
      text,
      truncated: false,
      cursor: running?.exact ? cursorAt(running, spoolSize(running.directory)) : null,
    };
  }
  const copy = beginRun(terminal, false);
  replaceSpool(copy.directory, Buffer.from(whole));
  endRun(copy, { exitCode: 0, shellExited: false });
  return { text, truncated: true, cursor: cursorAt(copy, 0) };
}
