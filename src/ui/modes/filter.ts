import { type Editor, edit, textOf } from '../state/editor.js';
import type { Row } from '../state/listings.js';
import { browsing, type State, step } from '../state/model.js';
import { pressInPopup } from '../state/popup.js';
import { moveCursor } from '../state/rows.js';
import { views } from '../state/view-table.js';
import type { ModeDefinition } from './definition.js';
import { verticalSteps } from './parts/choices.js';
import { promptLine } from './parts/prompt-line.js';

declare module '../state/model.js' {
  interface Modes {
    filter: { editor: Editor };
  }
}

/**
 * The row to select after filtering: the first terminal. The popup prefers an exact name, then a prefix,
 * and a workspace before a terminal, because switching to a workspace keeps its active terminal.
 */
function bestMatch({ popup, filter }: State, rows: readonly Row[]): number {
  const typed = filter.trim().toLowerCase();
  const workspaceThat = (isNamed: (name: string) => boolean) =>
    rows.findIndex((row) => row.kind === 'workspace' && isNamed(row.workspace.name.toLowerCase()));
  const terminalThat = (isNamed: (name: string) => boolean) =>
    rows.findIndex(
      (row) =>
        row.kind === 'terminal' &&
        [row.terminal.name, row.terminal.address].some((name) => isNamed(name.toLowerCase())),
    );
  const named = popup
    ? [(name: string) => name === typed, (name: string) => name.startsWith(typed)].flatMap((isNamed) => [
        workspaceThat(isNamed),
        terminalThat(isNamed),
      ])
    : [];
  return [...named, terminalThat(() => true), workspaceThat(() => true)].find((index) => index >= 0) ?? 0;
}

export const filter: ModeDefinition<'filter'> = {
  guard: 'text',
  captures: ['esc'],
  press(state, mode, key) {
    const switched = state.popup && pressInPopup(state, key);
    if (switched) return switched;
    if (key.name === 'esc') return step({ ...browsing(state), filter: '' });
    if (key.name === 'enter') return step(browsing(state));
    const delta = verticalSteps[key.name];
    if (delta) return step(moveCursor(state, (index) => index + delta));
    const editor = edit(mode.editor, key);
    const filtered: State = { ...state, filter: textOf(editor), mode: { ...mode, editor } };
    if (filtered.filter === state.filter || filtered.filter === '' || views[state.view].follows)
      return step(filtered);
    return step(moveCursor(filtered, (_, rows) => bestMatch(filtered, rows)));
  },
  footer: ({ popup, size }, { editor }) => [
    popup
      ? promptLine(
          'Switch to:',
          editor,
          'type to filter · ↑ ↓ choose · enter switches · esc closes',
          size.columns,
        )
      : promptLine('/', editor, 'filter', size.columns),
  ],
};
