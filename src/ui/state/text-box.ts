import { edit, isEditingKey } from './editor.js';
import type { Key } from './key.js';
import { type Mode, type State, type Step, step, withNotice } from './model.js';

export function typeInto(state: State, mode: Extract<Mode, { editor: unknown }>, key: Key): Step {
  if (!isEditingKey(key)) return step(withNotice(state, `${key.name} does nothing here.`));
  return step({ ...state, mode: { ...mode, editor: edit(mode.editor, key) } });
}
