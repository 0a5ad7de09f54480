// Scrolling and copying the preview. Both work on a capture, so the pane never enters copy mode.
import { parseAnsi } from '../components/ansi.js';
import { type Area, inside } from '../components/area.js';
import { reflow } from '../components/reflow.js';
import { layoutOf } from './layout.js';
import { keyOf } from './listings.js';
import { type ModeOf, type State, type Step, step } from './model.js';
import { shownTerminal } from './rows.js';

/** Empty until the selected terminal's capture arrives, so that another terminal's screen is never shown. */
export function previewText(state: State): string {
  const subject = shownTerminal(state);
  const live = subject && state.preview?.key === keyOf(subject) ? state.preview.text : '';
  return state.history?.text ?? live;
}

/** The `height` lines that end `wanted` lines before the last, and that offset clamped to the text. */
export function windowOf<T>(lines: readonly T[], height: number, wanted = 0): { shown: T[]; back: number } {
  const back = Math.max(0, Math.min(wanted, lines.length - height));
  const end = lines.length - back;
  return { shown: lines.slice(Math.max(0, end - height), end), back };
}

export function previewHeight(state: State): number {
  const { preview } = layoutOf(state);
  return preview ? inside(preview).height : 0;
}

export function dialogWindow({ screen, back: wanted }: ModeOf<'answer'>, { width, height }: Area) {
  const lines = reflow(parseAnsi(screen ?? ''), width, height);
  const { shown, back } = windowOf(lines, height, wanted);
  return { shown, back, above: lines.length - back - shown.length };
}

export function scrollDialog(state: State, mode: ModeOf<'answer'>, linesUp: number): Step {
  const { preview } = layoutOf(state);
  const back = preview ? dialogWindow({ ...mode, back: mode.back + linesUp }, inside(preview)).back : 0;
  return step({ ...state, mode: { ...mode, back } });
}

export const following = (state: State): State => ({ ...state, history: null });

/** Scrolling down to the last line resumes following the terminal. */
export function scrollPreview(state: State, linesUp: number): Step {
  const subject = shownTerminal(state);
  const { history } = state;
  const wanted = (history?.back ?? 0) + linesUp;
  if (!subject || wanted <= 0) return step(following(state));
  if (!history) {
    const key = keyOf(subject);
    return step({ ...state, history: { key, text: null, back: wanted } }, { kind: 'read-history', subject });
  }
  if (history.text === null) return step({ ...state, history: { ...history, back: wanted } });
  const { back } = windowOf(history.text.split('\n'), previewHeight(state), wanted);
  return step(
    back > 0
      ? { ...state, history: { ...history, back } }
      : {
          ...following(state),
          notice: { tone: 'info', text: `${subject.terminal.address} has no earlier lines.` },
        },
  );
}

export function copyPreview(state: State): Step {
  const { shown } = windowOf(parseAnsi(previewText(state)), previewHeight(state), state.history?.back);
  const text = shown
    .map((spans) =>
      spans
        .map((one) => one.text)
        .join('')
        .trimEnd(),
    )
    .join('\n')
    .replace(/^\n+|\n+$/g, '');
  const from = shownTerminal(state)?.terminal.address;
  return text && from
    ? step(state, { kind: 'copy', text, from })
    : step({ ...state, notice: { tone: 'info', text: 'There is nothing to copy.' } });
}

/** Drops the scrollback capture when the cursor leaves its terminal. */
export function withoutStaleHistory(state: State): State {
  if (!state.history) return state;
  const subject = shownTerminal(state);
  return subject && keyOf(subject) === state.history.key ? state : following(state);
}
