// What the journal and the operation ids may keep about the text of a send.
import type { Call } from '../context.js';
import { maskSecrets } from '../redact.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { isPrivateInput } from '../terminals/input/agent-command.js';
import { type TargetRef, terminalToChange } from './resolve.js';

const EXCERPT_CHARACTERS = 80;

export async function noteText(call: Call, terminal: TerminalHandle, text: string): Promise<void> {
  if (await isPrivateInput(call.actor, terminal)) return;
  call.note({ length: Buffer.byteLength(text) });
  if (!text || !call.preferences().journal_excerpts) return;
  // Mask before truncating, because a truncated secret may no longer be recognised.
  const masked = Array.from(maskSecrets(text.slice(0, 4096)));
  call.note({ excerpt: masked.slice(0, EXCERPT_CHARACTERS).join('') });
}

/** A send to a mistyped target may be a password too. */
export const isPrivateSend = (call: Call, ref: TargetRef): Promise<boolean> =>
  terminalToChange(call, ref).then(
    ({ terminal }) => isPrivateInput(call.actor, terminal),
    () => true,
  );
