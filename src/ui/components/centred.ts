import type { Area } from './area.js';
import { fit, type Span, widthOf } from './spans.js';

/** Centres the lines as a block. Blank lines go first if there is no room for all. */
export function centred(given: Span[][], { width, height }: Area): Span[][] {
  const lines = given.length > height ? given.filter((line) => line.length > 0) : given;
  const margin = fit([], Math.max(0, Math.floor((width - Math.max(0, ...lines.map(widthOf))) / 2)));
  const above = Array.from({ length: Math.floor((height - lines.length) / 2.5) }, () => []);
  return [...above, ...lines.map((line) => [...margin, ...line])];
}
