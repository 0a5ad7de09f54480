import type { TrustRequest } from '../../core/shapes.js';
import { type Area, inside, Panel } from '../components/Panel.js';
import { bold, wrap } from '../components/spans.js';

const MAX_LINES_EACH = 1000;

export function TrustQuestion({
  file,
  commands,
  scroll,
  width,
  height,
}: TrustRequest & Area & { scroll: number }) {
  const room = inside({ width, height });
  // Wrapped and never cut: the end of a command may be what matters.
  const lines = [`${file} can run commands:`, ...commands].flatMap((text) =>
    wrap(text, room.width, MAX_LINES_EACH),
  );
  const first = Math.min(scroll, Math.max(0, lines.length - room.height));
  const more = lines.length - first > room.height ? '(more below) ' : '';
  return (
    <Panel width={width} height={height} title={[bold(` Project file ${more}`)]} lines={lines.slice(first)} />
  );
}
