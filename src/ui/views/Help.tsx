import { type Area, inside, Panel } from '../components/Panel.js';
import { bold, fit, span } from '../components/spans.js';
import { bindings } from '../state/bindings.js';

const KEYS_WIDTH = 17;
const ENTRY_WIDTH = 38;

export function Help({ scroll, ...area }: { scroll: number } & Area) {
  const { width, height } = inside(area);
  const entries = bindings.map(({ keys, help }) => ({ keys: keys.join(' '), help }));
  const isSplit = entries.length > height && width >= 2 * ENTRY_WIDTH;
  const length = isSplit ? Math.ceil(entries.length / 2) : entries.length;
  const halves = isSplit ? [entries.slice(0, length), entries.slice(length)] : [entries];

  const lines = Array.from({ length }, (_, index) =>
    halves.flatMap((half) => {
      const keysWidth = Math.min(KEYS_WIDTH, Math.max(...half.map(({ keys }) => keys.length + 2)));
      const { keys = '', help = '' } = half[index] ?? {};
      const entry = [...fit([span(keys, { color: 'cyan', bold: true })], keysWidth), span(help)];
      return fit(entry, Math.floor(width / halves.length));
    }),
  );
  return (
    <Panel
      {...area}
      title={[bold(' Help ')]}
      lines={lines.slice(Math.min(scroll, Math.max(0, length - height)))}
    />
  );
}
