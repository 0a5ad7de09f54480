import type { ActionName } from '../../core/config/key-table.js';
import { ACCENT } from '../components/palette.js';
import { clip, joined, type Span, span, widthOf } from '../components/spans.js';
import { definitionOf } from '../modes/table.js';
import { labelOf, whyUnavailable } from '../state/bindings.js';
import { keyFor } from '../state/keys.js';
import { messageLines } from '../state/message-lines.js';
import type { State } from '../state/model.js';
import { targetTerminal, selectedApproval, selectedUndelivered } from '../state/rows.js';
import { views } from '../state/view-table.js';
import { withWorktreeKeys } from '../worktrees/selection.js';

const whileScrolled: ActionName[] = [
  'scrollUp',
  'scrollDown',
  'follow',
  'copy',
  'enlarge',
  'watch',
  'attach',
];
const whileWatching: ActionName[] = ['watch', 'attach', 'send', 'answer', 'take', 'scrollUp', 'copy', 'kill'];

/** These lead to every other action, so they are the last to be dropped from a narrow footer. */
const always: ActionName[] = ['palette', 'help'];

function keyHints(state: State): Span[] {
  const offered = state.history ? whileScrolled : state.watching ? whileWatching : views[state.view].footer;
  const needsAnswer =
    selectedApproval(state) ??
    selectedUndelivered(state) ??
    targetTerminal(state)?.terminal.status === 'blocked';
  const hasExited = targetTerminal(state)?.terminal.status === 'exited';
  const urgent: ActionName[] = needsAnswer ? ['answer'] : hasExited ? ['restart'] : [];
  const hints = [...new Set([...urgent, ...withWorktreeKeys(state, offered), ...always])]
    .filter((action) => state.keymap[action].length > 0 && !whyUnavailable(state, action))
    .map((action) => [
      span(` ${keyFor(state, action)} `, { color: ACCENT, bold: true }),
      span(labelOf(state, action)),
    ]);
  let width = widthOf(hints.flat()) + hints.length - 1;
  while (hints.length > 1 && width > state.size.columns)
    width -= widthOf(hints.splice(Math.max(0, hints.length - always.length - 1), 1).flat()) + 1;
  return joined(hints, span(' '));
}

/** The current message if there is one, then the key hints or the mode's own lines. */
export function footerLines(state: State): Span[][] {
  const { mode, size } = state;
  const lines = mode.kind === 'browse' ? [keyHints(state)] : definitionOf(mode).footer(state, mode);
  return [...messageLines(state), ...lines.map((line) => clip(line, size.columns))];
}
