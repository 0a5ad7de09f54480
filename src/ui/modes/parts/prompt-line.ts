import { ACCENT } from '../../components/palette.js';
import { clip, dim, endOf, type Span, span, widthOf } from '../../components/spans.js';
import { type Editor, firstCharacter } from '../../state/editor.js';

/** A label and one line of text, scrolled so that the cursor is visible. */
export function promptLine(
  label: string,
  { before, after }: Editor,
  placeholder: string,
  width: number,
): Span[] {
  const prompt = [
    ...clip([span(` ${label}`, { color: ACCENT, bold: true })], Math.floor(width / 2)),
    span(' '),
  ];
  const underCursor = firstCharacter(after);
  const shownBefore = endOf(before, width - widthOf(prompt) - 2);
  const rest = before + after === '' ? dim(placeholder) : span(after.slice(underCursor.length, 16 * width));
  return [...prompt, span(shownBefore), span(underCursor || ' ', { inverse: true }), rest];
}
