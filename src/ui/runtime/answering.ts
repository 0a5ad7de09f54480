import type { Authority } from '../../core/operations/authority.js';
import { isSameDialog } from '../state/dialog.js';
import { explainError, type HintContext } from '../state/hints.js';
import { targetOf } from '../state/listings.js';
import type { Effect, Message, TerminalSubject } from '../state/model.js';

/** The terminal's screen, or null if it shows no dialog. */
async function readDialog(authority: Authority, subject: TerminalSubject): Promise<string | null> {
  const ref = targetOf(subject);
  const { text } = await authority.call('read', { ...ref, ansi: true, wrapped: true, glance: true });
  const { status } = await authority.call('status', ref);
  return status === 'blocked' ? text : null;
}

/** Reads the dialog, and sends the effect's key only if it is still the dialog that the user saw. */
export async function exchangeWithDialog(
  authority: Authority,
  effect: Extract<Effect, { kind: 'answer' | 'read-dialog' }>,
  context: HintContext,
): Promise<Message> {
  const { subject } = effect;
  const reply = { kind: 'dialog-read', subject, screen: null } as const;
  try {
    const screen = await readDialog(authority, subject);
    if (effect.kind === 'read-dialog') return { ...reply, screen };
    if (screen === null || !isSameDialog(effect.screen, screen)) {
      const change = screen === null ? 'closed' : 'changed';
      return {
        ...reply,
        error: `${effect.key.name} was not sent: the dialog in ${subject.terminal.address} has ${change}.`,
      };
    }
    await authority.call('send', { ...targetOf(subject), keys: effect.keys });
    return { ...reply, sent: effect.key, screen: await readDialog(authority, subject) };
  } catch (error) {
    return { ...reply, error: explainError(context, error) };
  }
}
