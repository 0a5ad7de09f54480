// The message at the top of the footer. Its height decides how much room the panels have.
import { ERROR } from '../components/palette.js';
import { type Span, span, wrap } from '../components/spans.js';
import type { State } from './model.js';

const MAX_LINES = 3;

export function wrappedMessage({ size }: State, text: string, color?: string): Span[][] {
  const maxLines = Math.max(1, Math.min(MAX_LINES, Math.floor((size.rows - 3) / 2)));
  return wrap(text, size.columns - 1, maxLines, { color }).map((line) => [span(' '), ...line]);
}

export function messageLines(state: State): Span[][] {
  const { notice, outage } = state;
  if (notice?.tone === 'info') return wrappedMessage(state, notice.text);
  const error = notice?.text ?? outage;
  return error ? wrappedMessage(state, `✗ ${error}`, ERROR) : [];
}
