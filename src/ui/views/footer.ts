import type { ActionName } from '../../core/config/key-table.js';
import { ACCENT } from '../components/palette.js';
import { clip, dim, type Span, span, widthOf } from '../components/spans.js';
import { definitionOf } from '../modes/table.js';
import { labelOf, whyUnavailable } from '../state/bindings.js';
import { keyFor } from '../state/keys.js';
import { messageLines } from '../state/message-lines.js';
import type { State } from '../state/model.js';
import { targetTerminal, selectedApproval, selectedUndelivered } from '../state/rows.js';
import { views } from '../state/view-table.js';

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

function keyHints(state: State): Span[] {
  const offered = state.history ? whileScrolled : state.watching ? whileWatching : views[state.view].footer;
  const needsAnswer =
    selectedApproval(state) ??
    selectedUndelivered(state) ??
    targetTerminal(state)?.terminal.status === 'blocked';
  const hasExited = targetTerminal(state)?.terminal.status === 'exited';
  const urgent: ActionName[] = needsAnswer ? ['answer'] : hasExited ? ['restart'] : [];
  const hints = [...new Set<ActionName>([...urgent, ...offered, 'help'])]
    .filter((action) => state.keymap[action].length > 0)
    .map((action) => {
      const [key, label] = [` ${keyFor(state, action)} `, `${labelOf(state, action)} `];
      return whyUnavailable(state, action)
        ? [dim(key), dim(label)]
        : [span(key, { color: ACCENT, bold: true }), span(label)];
    });
  // Drop hints from the end until they fit, but always keep the last one, which is help.
  while (hints.length > 1 && widthOf(hints.flat()) > state.size.columns) hints.splice(-2, 1);
  return hints.flat();
}

/** The current message if there is one, then the key hints or the mode's own lines. */
export function footerLines(state: State): Span[][] {
  const { mode, size } = state;
  const lines = mode.kind === 'browse' ? [keyHints(state)] : definitionOf(mode).footer(state, mode);
  return [...messageLines(state), ...lines.map((line) => clip(line, size.columns))];
}
