// The switcher: the filter of the Terminals view, in which Enter goes to the match and ends the TUI.
import { editorWith, textOf } from './editor.js';
import type { Key } from './key.js';
import { targetOf } from './listings.js';
import { callAndWait, type Message, type State, type Step, step } from './model.js';
import { errorOfHost } from './hosts.js';
import { selected, selectedHost } from './rows.js';

export const switching = (state: State): State => ({
  ...state,
  mode: { kind: 'filter', editor: editorWith(state.filter) },
});

function go(state: State): Step {
  const subject = selected(state);
  const trouble = errorOfHost(state, selectedHost(state));
  if (!subject || trouble)
    return step({
      ...state,
      notice: { tone: 'error', text: trouble?.text ?? 'There is nothing to switch to.' },
    });
  const { running, root, host, name } = subject.workspace;
  if (!running && root) {
    return callAndWait(state, `Opening ${name}`, {
      request: { name: 'open', input: { dir: root, exact: true }, host },
      subject: name,
    });
  }
  return step(state, { kind: 'attach', input: targetOf(subject), host });
}

/** Undefined for a key that the filter takes as it always does. */
export function pressInPopup(state: State, key: Key): Step | undefined {
  if (state.mode.kind !== 'filter') return undefined;
  if (key.name === 'enter') return go(state);
  return key.name === 'esc' && textOf(state.mode.editor) === '' ? step(state, { kind: 'quit' }) : undefined;
}

/** After a call that went well: from opening to attaching, and from attaching to the end. */
export function proceedInPopup(
  state: State,
  { request, opened }: Extract<Message, { kind: 'finished' }>,
): Step {
  if (request.name === 'attach') return step(state, { kind: 'quit' });
  if (!opened) return step(switching(state));
  return step(switching(state), {
    kind: 'attach',
    input: targetOf({ workspace: opened }),
    host: request.host,
  });
}
