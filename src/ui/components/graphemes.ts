let segmenter: Intl.Segmenter | undefined;

/** Characters as a reader counts them: an emoji or an accented letter is one. */
export function graphemes(text: string): string[] {
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}
