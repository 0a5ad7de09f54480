import type { Press } from './key.js';
import { actionOf } from './keys.js';
import { type Notice, type State, type Step, step, withNotice } from './model.js';
import { occursInText, withStray } from './typing.js';

export const IGNORED = 'That looks like text, so keys are ignored until you pause or press Esc.';

export const movesCursor = (state: State, key: Press | null) =>
  ['down', 'up'].includes(actionOf(state, key?.name ?? '') ?? '');

export function rejectStray(state: State, key: Press, text: string, tone?: Notice['tone']): Step {
  const typing = withStray(state.typing, key, movesCursor(state, state.typing.last));
  return step(withNotice({ ...state, typing }, text, tone));
}

/** Reports a key that is not a command. It may be part of a word, so the keys that follow are ignored too. */
export function ignoreKey(state: State, key: Press): Step {
  const text =
    key.name === 'paste' ? 'Pasted text is ignored outside a text box.' : `${key.name} does nothing here.`;
  return occursInText(key) ? rejectStray(state, key, text) : step(withNotice(state, text));
}
