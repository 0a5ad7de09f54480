import { Lines } from './Lines.js';
import { clip, dim, fit, type Span, widthOf } from './spans.js';

export interface Area {
  width: number;
  height: number;
}

// A very small panel has no room for a frame.
const isFramed = ({ width, height }: Area) => height >= 3 && width >= 24;

/** The room inside a panel of this size. */
export function inside(area: Area): Area {
  return isFramed(area) ? { width: area.width - 4, height: area.height - 2 } : area;
}

/** The `height` items to show so that the one at `index` is near the middle. */
export function windowAround<T>(
  items: readonly T[],
  index: number,
  height: number,
): { first: number; shown: T[] } {
  const first = Math.max(0, Math.min(index - Math.floor(height / 2), items.length - height));
  return { first, shown: items.slice(first, first + height) };
}

interface PanelProps extends Area {
  title: readonly Span[];
  lines: readonly (readonly Span[])[];
  ellipsis?: string;
}

export function Panel({ title, lines, ellipsis, ...area }: PanelProps) {
  const { width, height } = inside(area);
  const body = Array.from({ length: height }, (_, index) => fit(lines[index] ?? [], width, ellipsis));
  if (!isFramed(area)) return <Lines lines={body} />;
  const heading = clip(title, width, ellipsis);
  const top = [dim('╭─'), ...heading, dim(`${'─'.repeat(width + 1 - widthOf(heading))}╮`)];
  const bottom = [dim(`╰${'─'.repeat(width + 2)}╯`)];
  return <Lines lines={[top, ...body.map((line) => [dim('│ '), ...line, dim(' │')]), bottom]} />;
}
