import { focusOn } from './actions.js';
import { dialogRead, refreshDialog } from './answer.js';
import { editorWith } from './editor.js';
import { withListing, withHostError } from './hosts.js';
import { noteOpening, press, release } from './input.js';
import type { Press } from './key.js';
import { andThen, browsing, dropKeys, type Message, type State, type Step, step } from './model.js';
import { point } from './mouse.js';
import { proceedInPopup, switching } from './popup.js';
import { scrollPreview, withoutStaleHistory } from './preview.js';
import { moveCursor, rowsOf } from './rows.js';
import { withRefusedText } from './sending.js';

const pressAll = (state: State, keys: readonly Press[]): Step =>
  keys.reduce((sofar, key) => andThen(sofar, (next) => press(next, key)), step(state));

/** Pins the cursor to the row that it is on, so that later changes move the list and not the selection. */
function list(
  earlier: State,
  { host, workspaces, events = earlier.events, approvals = [], now }: Extract<Message, { kind: 'listed' }>,
): Step {
  const state = { ...withListing(earlier, host, workspaces, approvals), events, now };
  const { key } = state.cursors[state.view];
  const hasGone = !rowsOf(state).some((row) => row.key === key);
  // From a terminal that has closed, the cursor falls to its workspace and never into another one.
  const parent = hasGone ? rowsOf(state).findIndex((row) => key?.startsWith(`${row.key}/`)) : -1;
  const moved = moveCursor({ ...state, watching: state.watching && !hasGone }, (index) =>
    parent >= 0 ? parent : index,
  );
  return refreshDialog(moved);
}

function finish(earlier: State, message: Extract<Message, { kind: 'finished' }>): Step {
  const { request, notice, focus, untrusted } = message;
  // After a send to many, one failure must not be hidden by the successes that follow it.
  const failure = earlier.notice?.tone === 'error' && request.name === 'send' ? earlier.notice : null;
  const state = {
    ...earlier,
    notice:
      failure && notice?.tone === 'error'
        ? { ...failure, text: `${failure.text} ${notice.text}` }
        : (failure ?? notice),
  };
  const isAwaited = state.mode.kind === 'busy' && state.mode.request === request;
  if (state.popup && notice?.tone !== 'error' && (isAwaited || request.name === 'attach'))
    return proceedInPopup(state, message);
  const hasFailed = notice?.tone === 'error';
  if (state.mode.kind !== 'busy' || !isAwaited)
    return step(hasFailed ? withRefusedText(state, request) : state);
  const { queued } = state.mode;
  if (untrusted) {
    const asking: State = { ...earlier, mode: { kind: 'trust', question: untrusted, request, scroll: 0 } };
    return step(dropKeys(noteOpening(earlier, asking), queued));
  }
  // After a failure, the keys that were typed ahead would reach a row that they were not meant for.
  if (hasFailed) return step(withRefusedText(dropKeys(browsing(state), queued), request));
  return pressAll(browsing(focus ? focusOn(state, focus) : state), queued);
}

function receive(state: State, message: Message): Step {
  switch (message.kind) {
    case 'key':
      return press(state, { ...message.key, at: state.clock });
    case 'hold-ended':
      return release(state, message.key);
    case 'dialog-read':
      return dialogRead(state, message);
    case 'mouse':
      return point(state, message.mouse);
    case 'noticed':
      return step({ ...state, notice: message.notice });
    case 'history-read':
      return state.history?.key === message.key
        ? scrollPreview({ ...state, history: { ...state.history, text: message.text } }, 0)
        : step(state);
    case 'resized':
      return step({ ...state, size: message.size });
    case 'listed':
      return list(state, message);
    case 'outage':
      return step(
        message.host === undefined
          ? { ...state, outage: message.text }
          : withHostError(state, message.host, message),
      );
    case 'previewed':
      return step({ ...state, preview: { key: message.key, text: message.text } });
    case 'counted':
      return step({ ...state, changes: new Map(state.changes).set(message.key, message.changes) });
    case 'directories':
      return step({ ...state, directories: message.directories });
    case 'completed': {
      if (state.mode.kind !== 'open') return step(state);
      const notice =
        message.candidates.length > 1 ? { tone: 'info' as const, text: message.candidates.join('  ') } : null;
      return step({ ...state, notice, mode: { ...state.mode, editor: editorWith(message.text), choice: 0 } });
    }
    case 'finished':
      return finish(state, message);
  }
}

/** The whole behaviour of the TUI, as a pure function. `clock` is when the message arrived. */
export function reduce(earlier: State, message: Message, clock: number): Step {
  const { state, effects } = receive({ ...earlier, clock }, message);
  // Whatever ends in a popup, it ends in the filter.
  const settled = state.popup && state.mode.kind === 'browse' ? switching(state) : state;
  return step(withoutStaleHistory(settled), ...effects);
}
