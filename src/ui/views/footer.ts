import type { ActionName } from '../../core/config/key-table.js';
import { plural } from '../../core/format/text.js';
import { ACCENT, WARNING } from '../components/palette.js';
import { clip, dim, endOf, type Span, span, widthOf } from '../components/spans.js';
import { labelOf, whyUnavailable } from '../state/bindings.js';
import { type Editor, editorWith, firstCharacter } from '../state/editor.js';
import { keyFor } from '../state/keys.js';
import { messageLines } from '../state/message-lines.js';
import type { State } from '../state/model.js';
import { targetTerminal, selectedApproval, selectedUndelivered } from '../state/rows.js';
import { isSecret } from '../state/sending.js';
import { unusedName } from '../state/unused-name.js';
import { appearances } from './appearance.js';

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
  const offered = state.history
    ? whileScrolled
    : state.watching
      ? whileWatching
      : appearances[state.view].footer;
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

function promptLine(label: string, { before, after }: Editor, placeholder: string, width: number): Span[] {
  const prompt = [
    ...clip([span(` ${label}`, { color: ACCENT, bold: true })], Math.floor(width / 2)),
    span(' '),
  ];
  const underCursor = firstCharacter(after);
  const shownBefore = endOf(before, width - widthOf(prompt) - 2);
  const rest = before + after === '' ? dim(placeholder) : span(after.slice(underCursor.length, 16 * width));
  return [...prompt, span(shownBefore), span(underCursor || ' ', { inverse: true }), rest];
}

function lastLine(state: State): Span[] {
  const { mode, size } = state;
  switch (mode.kind) {
    case 'browse':
      return keyHints(state);
    case 'help':
      return [dim(` ${keyFor(state, 'down')} ${keyFor(state, 'up')} scroll · any other key goes back`)];
    case 'filter':
      return state.popup
        ? promptLine(
            'Switch to:',
            mode.editor,
            'type to filter · ↑ ↓ choose · enter switches · esc closes',
            size.columns,
          )
        : promptLine('/', mode.editor, 'filter', size.columns);
    case 'open':
      return promptLine('Open:', mode.editor, 'a name, or a path (tab completes)', size.columns);
    case 'send': {
      const to =
        mode.subjects.length === 1
          ? mode.subjects[0]?.terminal.address
          : plural(mode.subjects.length, 'terminal');
      if (isSecret(state, mode))
        return promptLine(
          `Password for ${to}:`,
          editorWith(''),
          'not shown · enter sends, esc cancels',
          size.columns,
        );
      return promptLine(
        mode.subjects.length > 0 ? `Send to ${to}:` : 'Send:',
        mode.editor,
        'enter sends, esc cancels',
        size.columns,
      );
    }
    case 'launch':
      return promptLine(
        `New terminal in ${mode.workspace.name}:`,
        mode.editor,
        unusedName(mode),
        size.columns,
      );
    case 'worktree':
      return promptLine(
        `New worktree of ${mode.workspace.name}:`,
        mode.editor,
        'BRANCH [AGENT [PROMPT]]',
        size.columns,
      );
    case 'handoff':
      return promptLine(
        `Hand ${mode.subject.terminal.address} to:`,
        mode.editor,
        "an agent's name",
        size.columns,
      );
    case 'kill':
      return [span(' y/N ', { color: 'red', bold: true }), dim(' y kills, any other key keeps it')];
    case 'answer':
      return [
        span(` Keys go to ${mode.subject.terminal.address} `, { color: WARNING, bold: true }),
        dim(' esc leaves · ctrl+x sends Escape'),
      ];
    case 'approve':
      return [
        span(' y once · A always · n deny ', { color: WARNING, bold: true }),
        dim(' esc leaves it open · j k scroll'),
      ];
    case 'undelivered':
      return [
        span(' y resend · x remove ', { color: WARNING, bold: true }),
        dim(' esc keeps it · j k scroll'),
      ];
    case 'trust':
      return [
        span(' Trust it? y/N ', { color: WARNING, bold: true }),
        dim(' n opens a plain shell · j k scroll'),
      ];
    case 'busy':
      return [span(` ${mode.label}… `), dim(' esc stops waiting')];
  }
}

/** The current message if there is one, then the key hints or the prompt. */
export function footerLines(state: State): Span[][] {
  return [...messageLines(state), clip(lastLine(state), state.size.columns)];
}
