let segmenter: Intl.Segmenter | undefined;

/** Splits text into grapheme clusters, so that an emoji or an accented letter counts as one character. */
export function graphemes(text: string): string[] {
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}
