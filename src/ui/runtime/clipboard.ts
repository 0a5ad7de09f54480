import { plural } from '../../core/format/text.js';
import type { Authority } from '../../core/operations/authority.js';
import { explainError, type HintContext } from '../state/hints.js';
import type { Notice } from '../state/model.js';

export async function copy(
  local: Authority,
  text: string,
  from: string,
  context: HintContext,
): Promise<Notice> {
  try {
    const { buffer, clipboard } = await local.call('copy', { text });
    // Fall back to OSC 52. Terminals do not report whether it worked.
    if (!clipboard) process.stdout.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
    const lines = plural(text.split('\n').length, 'line');
    return {
      tone: 'info',
      text: `Copied ${lines} of ${from} to ${buffer ? "tmux's buffer and " : ''}the clipboard.`,
    };
  } catch (error) {
    return { tone: 'error', text: explainError(context, error) };
  }
}
