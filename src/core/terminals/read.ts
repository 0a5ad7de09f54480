import { limits } from '../limits.js';
import { lastBytes } from '../text.js';
import type { CaptureOptions } from '../tmux/capture.js';
import type { TerminalHandle } from './handle.js';

/** Without the padding that the screen adds to each line and below the last. */
export function trimScreen(screen: string): string {
  return screen
    .split('\n')
    .map((line) => line.trimEnd())
    .join('\n')
    .trimEnd();
}

/** Past the limit the newest text is kept. */
export async function read(
  terminal: TerminalHandle,
  options: CaptureOptions,
): Promise<{ text: string; truncated: boolean }> {
  const whole = trimScreen(await terminal.capture(options));
  const text = lastBytes(whole, limits.replyBytes);
  return { text, truncated: text.length < whole.length };
}
