/** A snapshot of a pane. */
export interface Frame {
  /** From `capture-pane -p -e`, with wrapped lines not joined. Colour codes may be absent. */
  screen: string;
  title: string;
  cursor: { x: number; y: number; visible: boolean };
}

export interface Line {
  text: string;
  /** As captured, with its colour codes. */
  styled: string;
  /** Only the characters that are drawn faint. */
  faint: string;
}

const token = /\x1b\[([\d;:]*)m|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)?|([^\x1b\x0e\x0f]+)/g;

function faintAfter(wasFaint: boolean, parameters: string): boolean {
  // Skip extended colours, whose arguments can also be 0, 2 or 22.
  const codes = parameters.replace(/\b[345]8;(?:5;\d+|2;\d+;\d+;\d+)/g, 'colour').split(';');
  const last = codes.findLast((code) => ['', '0', '2', '22'].includes(code));
  return last === undefined ? wasFaint : last === '2';
}

export function parseLines(screen: string): Line[] {
  // In tmux's capture, a style carries over from one line to the next.
  let isFaint = false;
  return screen.split('\n').map((styled) => {
    let text = '';
    let faint = '';
    for (const [, parameters, characters = ''] of styled.matchAll(token)) {
      if (parameters !== undefined) isFaint = faintAfter(isFaint, parameters);
      text += characters;
      if (isFaint) faint += characters;
    }
    return { text: text.replaceAll('\u00a0', ' ').trimEnd(), styled, faint };
  });
}

export function textOf(lines: readonly Line[]): string {
  return lines.map(({ text }) => text).join('\n');
}

/** The zero-based index of the line that contains this offset. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length - 1;
}
