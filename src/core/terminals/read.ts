import { redact } from '../redact.js';
import { lastBytes, lastInJson } from '../format/text.js';
import type { CaptureOptions } from '../tmux/capture.js';
import type { TerminalHandle } from './handle.js';
import { Output } from './run/output.js';
import { type Bounds, cursorAt, type Page } from './run/paging.js';
import { beginRun, endRun, openRun } from './run/runs.js';
import { replaceSpool } from './run/spool.js';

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
  { maxBytes, maxJsonBytes = Infinity, needles = [] }: Bounds,
): Promise<Page> {
  // tmux's notice on a dead pane pushes the top line, often the only one, into the history.
  const scrollback = Math.max(options.scrollback ?? 0, terminal.exited ? 1 : 0);
  // Masked before it is cut, because half a secret no longer looks like one.
  const screen = redact(await terminal.capture({ ...options, scrollback }), needles);
  const whole = trimScreen(screen).replace(/\n{3,}(?=.*Pane is dead.*$)/, '\n\n');
  const text = lastBytes(whole, Math.min(maxBytes, lastInJson(Buffer.from(whole), maxJsonBytes).length));
  if (text.length === whole.length) {
    const running = openRun(terminal);
    const output = running?.exact ? new Output(running) : undefined;
    return {
      text,
      truncated: false,
      cursor: running && output ? cursorAt(running, output.size, output) : null,
    };
  }
  const copy = beginRun(terminal, false);
  replaceSpool(copy.directory, Buffer.from(whole));
  endRun(copy, { exitCode: 0, shellExited: false });
  return { text, truncated: true, cursor: cursorAt(copy, 0) };
}
