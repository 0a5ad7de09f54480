import { type Area, inside } from '../components/area.js';
import { Panel } from '../components/Panel.js';
import { bold, wrap } from '../components/spans.js';

const MAX_LINES_EACH = 1000;

/** An approval or trust request. It is wrapped, never truncated, because the end of a command may matter. */
export function Question({
  title,
  paragraphs,
  scroll,
  ...area
}: { title: string; paragraphs: string[]; scroll: number } & Area) {
  const room = inside(area);
  const lines = paragraphs
    .flatMap((text) => text.split('\n'))
    .flatMap((text) => wrap(text, room.width, MAX_LINES_EACH));
  const first = Math.min(scroll, Math.max(0, lines.length - room.height));
  const more = lines.length - first > room.height ? '(more below) ' : '';
  return <Panel {...area} title={[bold(` ${title} ${more}`)]} lines={lines.slice(first)} />;
}
