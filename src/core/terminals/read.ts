import { lastBytes, lastInJson } from '../format/text.js';
import { redact } from '../redact.js';
import type { CaptureOptions } from '../tmux/capture.js';
import type { TerminalHandle } from './handle.js';
import { Output } from './run/output.js';
import { type Bounds, cursorAt, type Page } from './run/paging.js';
import { beginRun, endRun, openRun } from './run/runs.js';
import { replaceSpool } from './run/spool.js';

/** Removes trailing blanks from each line, and trailing blank lines. */
export function trimScreen(screen: string): string {
  return screen
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .trimEnd();
}

/**
 * Reads the screen. Over the size limit, returns the newest text and a cursor for paging through a copy of
 * all of it.
 */
export async function read(
  terminal: TerminalHandle,
  options: CaptureOptions,
  { maxBytes, maxJsonBytes = Infinity, secretStrings = [] }: Bounds,
): Promise<Page> {
  // tmux's "Pane is dead" notice pushes the top line, often the only one, into the scrollback.
  const scrollback = Math.max(options.scrollback ?? 0, terminal.exited ? 1 : 0);
  // Redact before truncating, because a partial secret would no longer match.
  const screen = redact(await terminal.capture({ ...options, scrollback }), secretStrings);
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
