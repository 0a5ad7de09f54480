// A panel's measures. Apart from Panel.tsx, because the reducer needs them before Ink has loaded.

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

/** The first item to show: `top` if that leaves the cursor on screen, or else so that it is near the middle. */
export function firstShown(count: number, cursor: number, height: number, top?: number): number {
  const stays = top !== undefined && cursor >= top && cursor < top + height;
  return Math.max(0, Math.min(stays ? top : cursor - Math.floor(height / 2), count - height));
}
