import { type Area, inside, Panel } from '../components/Panel.js';
import { bold, fit, type Span, span, widthOf } from '../components/spans.js';
import { type Binding, bindings } from '../state/bindings.js';

function column(group: readonly Binding[]): Span[][] {
  const keysWidth = Math.max(...group.map(({ keys }) => keys.join(' ').length)) + 2;
  return group.map(({ keys, help }) => [
    ...fit([span(keys.join(' '), { color: 'cyan', bold: true })], keysWidth),
    span(help),
  ]);
}

const widest = (lines: Span[][]) => Math.max(...lines.map(widthOf));

export function Help({ scroll, ...area }: { scroll: number } & Area) {
  const { width, height } = inside(area);
  const firstMove = bindings.findIndex(({ action }) => action === 'down');
  const [doing, moving] = [column(bindings.slice(0, firstMove)), column(bindings.slice(firstMove))];
  const leftWidth = widest(doing) + 2;
  const sideBySide = Array.from({ length: Math.max(doing.length, moving.length) }, (_, row) => [
    ...fit(doing[row] ?? [], leftWidth),
    ...(moving[row] ?? []),
  ]);
  const lines = leftWidth + widest(moving) <= width ? sideBySide : [...doing, ...moving];
  return (
    <Panel
      {...area}
      title={[bold(' Help ')]}
      lines={lines.slice(Math.min(scroll, Math.max(0, lines.length - height)))}
    />
  );
}
