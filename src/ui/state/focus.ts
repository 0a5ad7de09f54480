import type { State } from './model.js';
import { previewHeight } from './preview.js';
import { moveCursor } from './rows.js';

/** Selects a row of the Terminals view, and undoes whatever hides it. */
export function focusOn(state: State, key: string): State {
  const folded = new Set([...state.folded].filter((workspaceKey) => !key.startsWith(`${workspaceKey}/`)));
  const tree: State = { ...state, view: 'terminals', filter: '', folded };
  return moveCursor(tree, (index, rows) => {
    const found = rows.findIndex((row) => row.key === key);
    return found >= 0 ? found : index;
  });
}

/** If no preview is visible, opens it full-screen. */
export const withPreview = (state: State): State =>
  previewHeight(state) > 0 ? state : { ...state, watching: true };
