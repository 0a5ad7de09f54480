// The popup switcher: the Terminals view with its filter always open. Enter switches to the match and exits.
import { inputToReopen } from '../../core/operations/listed-workspace.js';
import { editorWith, textOf } from './editor.js';
import { errorOfHost } from './hosts.js';
import type { Key } from './key.js';
import { keyOf, targetOf } from './listings.js';
import { callAndWait } from './calls.js';
import { type Message, type State, type Step, step } from './model.js';
import { byRecentUse } from './popup-rows.js';
import { moveCursor, selected, selectedHost } from './rows.js';

export const openSwitcher = (state: State): State => ({
  ...state,
  mode: { kind: 'filter', editor: editorWith(state.filter) },
});

/** Selects the workspace that you used before this one, so that Enter goes back to it. */
export function onPreviousWorkspace(state: State): State {
  const workspaces = byRecentUse(state);
  const { current } = state.recent;
  const workspace =
    workspaces.find(({ sessionId, running }) => running && sessionId !== current) ?? workspaces[0];
  return moveCursor(state, (_, rows) =>
    rows.findIndex(({ key }) => workspace && key === keyOf({ workspace })),
  );
}

function switchToSelection(state: State): Step {
  const subject = selected(state);
  const hostError = errorOfHost(state, selectedHost(state));
  if (!subject || hostError)
    return step({
      ...state,
      notice: { tone: 'error', text: hostError?.text ?? 'There is nothing to switch to.' },
    });
  const { running, root, host, name } = subject.workspace;
  if (!running && root) {
    return callAndWait(state, `Opening ${name}`, {
      request: { name: 'open', input: inputToReopen(subject.workspace), host },
      subject: name,
    });
  }
  return step(state, { kind: 'attach', input: targetOf(subject), host });
}

/** Returns undefined for a key that the filter should handle as usual. */
export function pressInPopup(state: State, key: Key): Step | undefined {
  if (state.mode.kind !== 'filter') return undefined;
  if (key.name === 'enter') return switchToSelection(state);
  return key.name === 'esc' && textOf(state.mode.editor) === '' ? step(state, { kind: 'quit' }) : undefined;
}

/** The next step after a successful call: attach after an open, and quit after an attach. */
export function proceedInPopup(
  state: State,
  { request, opened }: Extract<Message, { kind: 'finished' }>,
): Step {
  if (request.name === 'attach') return step(state, { kind: 'quit' });
  if (!opened) return step(openSwitcher(state));
  return step(openSwitcher(state), {
    kind: 'attach',
    input: targetOf({ workspace: opened }),
    host: request.host,
  });
}
