import { openPicker } from '../state/actions.js';
import { type Editor, edit, textOf } from '../state/editor.js';
import type { Row } from '../state/listings.js';
import { browsing, type ModeOf, type State, step } from '../state/model.js';
import { pressInPopup } from '../state/popup.js';
import { moveCursor, rowsOf } from '../state/rows.js';
import { views } from '../state/view-table.js';
import type { ModeDefinition } from './definition.js';
import { open } from './open.js';
import { verticalSteps } from './parts/choices.js';
import { promptLine } from './parts/prompt-line.js';

declare module '../state/model.js' {
  interface Modes {
    /** `choice` is for the directories that the popup offers. */
    filter: { editor: Editor; choice?: number };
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

const PICKER_KEY = 'ctrl+o';

/** When nothing in the popup matches, it offers directories to open, as the picker does. */
function asPicker(state: State, { editor, choice = 0 }: ModeOf<'filter'>): ModeOf<'open'> | undefined {
  const hasNoMatch =
    state.popup && state.filter !== '' && state.workspaces !== null && rowsOf(state).length === 0;
  return hasNoMatch ? { kind: 'open', editor, choice } : undefined;
}

export const filter: ModeDefinition<'filter'> = {
  guard: 'text',
  captures: ['esc'],
  press(state, mode, key) {
    if (state.popup && key.name === PICKER_KEY) return openPicker({ ...state, filter: '' }, state.filter);
    const picking = asPicker(state, mode);
    if (picking && (key.name === 'enter' || verticalSteps[key.name])) {
      const { state: picked, effects } = open.press(state, picking, key);
      return step(
        picked.mode.kind === 'open' ? { ...picked, mode: { ...picked.mode, kind: 'filter' } } : picked,
        ...effects,
      );
    }
    const switched = state.popup && pressInPopup(state, key);
    if (switched) return switched;
    if (key.name === 'esc') return step({ ...browsing(state), filter: '' });
    if (key.name === 'enter') return step(browsing(state));
    const delta = verticalSteps[key.name];
    if (delta) return step(moveCursor(state, (index) => index + delta));
    const editor = edit(mode.editor, key);
    const filtered: State = { ...state, filter: textOf(editor), mode: { ...mode, editor, choice: 0 } };
    if (!picking && asPicker(filtered, mode)) return step(filtered, { kind: 'list-directories' });
    if (filtered.filter === state.filter || filtered.filter === '' || views[state.view].follows)
      return step(filtered);
    return step(moveCursor(filtered, (_, rows) => bestMatch(filtered, rows)));
  },
  body(state, mode, area) {
    const picking = asPicker(state, mode);
    return picking && open.body?.(state, picking, area);
  },
  footer: ({ popup, size }, { editor }) => [
    popup
      ? promptLine(
          'Switch to:',
          editor,
          'a name or a path · enter switches · ctrl+o directories · esc closes',
          size.columns,
        )
      : promptLine('/', editor, 'filter', size.columns),
  ],
};
