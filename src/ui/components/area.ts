// Panel geometry. It is separate from Panel.tsx because the reducer needs it before Ink has loaded.

export interface Area {
  width: number;
  height: number;
}

// A very small panel has no room for a frame.
export const isFramed = ({ width, height }: Area) => height >= 3 && width >= 24;

/** The room inside a panel of this size. */
export function inside(area: Area): Area {
  return isFramed(area) ? { width: area.width - 4, height: area.height - 2 } : area;
}

/** The index of the first visible item: `top` if the cursor is then visible, or else one that centres the cursor. */
export function firstShown(count: number, cursor: number, height: number, top?: number): number {
  const stays = top !== undefined && cursor >= top && cursor < top + height;
  return Math.max(0, Math.min(stays ? top : cursor - Math.floor(height / 2), count - height));
}

/** The `height` lines that end `wanted` lines before the last, and that offset clamped to the text. */
export function windowOf<T>(lines: readonly T[], height: number, wanted = 0): { shown: T[]; back: number } {
  const back = Math.max(0, Math.min(wanted, lines.length - height));
  const end = lines.length - back;
  return { shown: lines.slice(Math.max(0, end - height), end), back };
}
