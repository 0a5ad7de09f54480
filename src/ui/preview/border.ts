// The text in the preview's border, used both to draw it and to find the tab under the mouse.
import { timeLeft, waiters } from '../../core/format/labels.js';
import type { Lease } from '../../core/types.js';
import { ACCENT, WARNING } from '../components/palette.js';
import { bold, dim, endOf, joined, type Span, span, widthOf } from '../components/spans.js';
import { writerSpan } from '../lists/marks.js';
import type { Page, PreviewTab, TabContext } from './definition.js';

/** The name is not cut below this to make room for the tabs. */
const MIN_NAME_WIDTH = 16;

export function nameOf({ row, workspace, terminal }: TabContext): string {
  return terminal?.address ?? workspace?.name ?? (row.kind === 'host' ? row.host : 'Preview');
}

/** The top border. An alert takes the place of the tabs. */
export function titleSegments(
  { tabs, tab: current, context }: { tabs: readonly PreviewTab[]; tab: PreviewTab; context: TabContext },
  alert?: string,
): { span: Span; tab?: PreviewTab }[] {
  const labels = (tabs.length > 1 ? tabs : []).map((tab) => ({
    tab,
    span: tab === current ? span(`[${tab.title}]`, { color: ACCENT, bold: true }) : dim(` ${tab.title} `),
  }));
  const rest = alert
    ? [{ span: span(`${alert} `, { color: WARNING, bold: true }) }]
    : labels.length > 0
      ? [{ span: dim('── ') }, ...labels, { span: span(current === tabs.at(-1) ? ' ' : '') }]
      : [];
  const room = context.width - widthOf(rest.map((segment) => segment.span)) - 2;
  return [{ span: bold(` ${endOf(nameOf(context), Math.max(MIN_NAME_WIDTH, room))} `) }, ...rest];
}

function leaseSummary(lease: Lease | null, now: number): Span[][] {
  if (!lease) return [[dim('no lease')]];
  const queue = waiters(lease);
  return [
    [dim(lease.state === 'unreconciled' ? 'lease ' : 'held by '), writerSpan(lease)],
    lease.expiresAt ? [dim(`${timeLeft(lease, now)} left`)] : [],
    queue.length > 0 ? [span(`${queue.join(', ')} waiting`, { color: WARNING })] : [],
  ];
}

/** The left of the bottom border: who may type, then what the tab has to add. */
export function summaryOf({ state, terminal }: TabContext, { summary = '' }: Page): Span[] {
  const parts = joined(
    [...(terminal ? leaseSummary(terminal.lease, state.now) : []), [dim(summary)]],
    dim(' · '),
  );
  return parts.length > 0 ? [span(' '), ...parts, span(' ')] : [];
}
