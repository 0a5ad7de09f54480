// Takes an item out of the Inbox.
import { attentionFor } from '../../core/format/attention.js';
import { keyFor } from './keys.js';
import { targetOf } from './listings.js';
import { callAndWait } from './calls.js';
import { type State, type Step, step } from './model.js';
import { selectedApproval, selectedUndelivered, targetTerminal } from './rows.js';

export function nothingToDismiss(state: State): string | null {
  if (selectedUndelivered(state)) return null;
  if (selectedApproval(state))
    return `An agent is waiting for this approval. Press ${keyFor(state, 'answer')} to allow or deny it.`;
  const terminal = targetTerminal(state)?.terminal;
  return terminal && attentionFor(terminal) ? null : 'This row has nothing in the Inbox to dismiss.';
}

export function dismiss(state: State): Step {
  // Removing a prompt loses its text, so it is shown first.
  const prompt = selectedUndelivered(state);
  if (prompt) return step({ ...state, mode: { kind: 'undelivered', prompt, scroll: 0 } });
  const subject = targetTerminal(state);
  if (!subject) return step(state);
  const { address } = subject.terminal;
  return callAndWait(state, `Dismissing ${address}`, {
    request: { name: 'dismiss', input: targetOf(subject), host: subject.workspace.host },
    subject: address,
  });
}
