import { definitionOf } from '../modes/table.js';
import { followAwaitedAgent } from '../worktrees/started.js';
import { dialogRead } from './answer.js';
import { withLoaded } from './display.js';
import { editorWith } from './editor.js';
import { focusOn } from './focus.js';
import { withListing, withHostError } from './hosts.js';
import { trackModeChange, press, release } from './input.js';
import type { Press } from './key.js';
import { dropKeys } from './calls.js';
import {
  andThen,
  browsing,
  type Message,
  type Notice,
  type Request,
  type State,
  type Step,
  step,
} from './model.js';
import { handleMouse } from './mouse.js';
import { onPreviousWorkspace, proceedInPopup, openSwitcher } from './popup.js';
import { scrollPreview, withoutStaleHistory } from './preview.js';
import { moveCursor, rowsOf } from './rows.js';
import { withRefusedText } from './sending.js';

const pressAll = (state: State, keys: readonly Press[]): Step =>
  keys.reduce((previous, key) => andThen(previous, (next) => press(next, key)), step(state));

/** Applies a listing, and pins the cursor to its row so that later changes do not change the selection. */
function applyListing(earlier: State, listing: Extract<Message, { kind: 'listed' }>): Step {
  const { events = earlier.events, now } = listing;
  const state = followAwaitedAgent({ ...withListing(earlier, listing), events, now });
  if (state.popup && !state.filter && state.cursors.terminals.key === null)
    return step(onPreviousWorkspace(state));
  const { key } = state.cursors[state.view];
  const hasGone = !rowsOf(state).some((row) => row.key === key);
  // If the selected terminal has closed, select its workspace and never a row of another workspace.
  const parent = hasGone ? rowsOf(state).findIndex((row) => key?.startsWith(`${row.key}/`)) : -1;
  const moved = moveCursor({ ...state, watching: state.watching && !hasGone }, (index) =>
    parent >= 0 ? parent : index,
  );
  const { mode } = moved;
  return (mode.kind !== 'browse' && definitionOf(mode).refresh?.(moved, mode)) || step(moved);
}

/** When one key acts on several terminals, a later result must not hide a failure, or a process that survived. */
function combinedNotice(earlier: Notice | null, notice: Notice | null, { name }: Request): Notice | null {
  if (!earlier || !notice || !(name === 'kill' || (name === 'send' && earlier.tone === 'error')))
    return notice;
  if (name === 'send' && notice.tone !== 'error') return earlier;
  const [first, second] =
    notice.tone === 'error' && earlier.tone !== 'error' ? [notice, earlier] : [earlier, notice];
  return { tone: first.tone, text: `${first.text}${name === 'kill' ? ' · ' : ' '}${second.text}` };
}

function finish(earlier: State, message: Extract<Message, { kind: 'finished' }>): Step {
  const { request, notice, focus, awaited = null, untrusted } = message;
  const state = { ...earlier, notice: combinedNotice(earlier.notice, notice, request) };
  const isAwaited = state.mode.kind === 'busy' && state.mode.request === request;
  if (state.popup && notice?.tone !== 'error' && (isAwaited || request.name === 'attach'))
    return proceedInPopup(state, message);
  const hasFailed = notice?.tone === 'error';
  if (state.mode.kind !== 'busy' || !isAwaited)
    return step(hasFailed ? withRefusedText(state, request) : state);
  const { queued, next = step } = state.mode;
  if (untrusted) {
    const asking: State = { ...earlier, mode: { kind: 'trust', question: untrusted, request, scroll: 0 } };
    return step(dropKeys(trackModeChange(earlier, asking), queued));
  }
  // After a failure, the keys that were typed ahead would reach a row that they were not meant for.
  if (hasFailed) return step(withRefusedText(dropKeys(browsing(state), queued), request));
  return andThen(next(browsing(focus ? focusOn({ ...state, awaited }, focus) : state)), (ready) =>
    pressAll(ready, queued),
  );
}

function receive(state: State, message: Message): Step {
  switch (message.kind) {
    case 'key':
      return press(state, { ...message.key, at: state.clock });
    case 'update': {
      const next = message.update(state);
      return { ...next, state: trackModeChange(state, next.state) };
    }
    case 'hold-ended':
      return release(state, message.key);
    case 'dialog-read':
      return dialogRead(state, message);
    case 'mouse': {
      const { mode } = state;
      const handled = mode.kind !== 'browse' && definitionOf(mode).mouse?.(state, mode, message.mouse);
      return handled || handleMouse(state, message.mouse);
    }
    case 'noticed':
      return step({ ...state, notice: message.notice });
    case 'history-read':
      return state.history?.key === message.key
        ? scrollPreview({ ...state, history: { ...state.history, text: message.text } }, 0)
        : step(state);
    case 'resized':
      return step({ ...state, size: message.size });
    case 'listed':
      return applyListing(state, message);
    case 'outage':
      return step(
        message.host === undefined
          ? { ...state, outage: message.text }
          : withHostError(state, message.host, message),
      );
    case 'previewed':
      // Live typing reads the screen itself, with the cursor.
      if (state.mode.kind === 'type' && state.mode.stopped === null) return step(state);
      return step({ ...state, preview: { key: message.key, text: message.text } });
    case 'loaded':
      return step({ ...state, display: withLoaded(state.display, message) });
    case 'directories':
      return step({ ...state, directories: message.directories, projects: message.projects });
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

/** All of the TUI's behaviour, as a pure function. `clock` is when the message arrived. */
export function reduce(earlier: State, message: Message, clock: number): Step {
  const { state, effects } = receive({ ...earlier, clock }, message);
  // The popup has no browse mode: it always returns to the filter.
  const settled = state.popup && state.mode.kind === 'browse' ? openSwitcher(state) : state;
  return step(withoutStaleHistory(settled), ...effects);
}
