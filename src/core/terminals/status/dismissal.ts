// A dismissed Inbox item stays out of the Inbox until the terminal needs something else.
import type { Context } from '../../context.js';
import { attentionFor } from '../../format/attention.js';
import { readNote, updateNote } from '../../store/terminal-notes.js';
import { quickHash } from '../../system/digest.js';
import type { Terminal } from '../../types.js';
import type { TerminalHandle } from '../handle.js';

/** Identifies what the terminal needs now. Null if it needs nothing. */
function itemKey(handle: TerminalHandle, terminal: Terminal): string | null {
  const attention = attentionFor({ ...terminal, dismissed: undefined });
  if (!attention) return null;
  const { kind, text } = attention;
  const { failure, since, lease } = terminal;
  const occurrence = () => {
    if (kind === 'command_failed') return [failure?.endedAt];
    // Not the text, which grows as the user types the answer.
    if (kind === 'needs_input') return [handle.lastInput];
    return kind === 'waiting' || kind === 'repair' ? [text, lease?.fence] : [text, since];
  };
  return quickHash(JSON.stringify([kind, handle.pid, ...occurrence()]));
}

export function isDismissed({ store }: Context, handle: TerminalHandle, terminal: Terminal): boolean {
  const key = itemKey(handle, terminal);
  return key !== null && readNote<string>(store, handle.id, 'dismissed')?.value === key;
}

export function recordDismissal({ store }: Context, handle: TerminalHandle, terminal: Terminal): void {
  updateNote(store, handle.id, 'dismissed', () => itemKey(handle, terminal));
}
