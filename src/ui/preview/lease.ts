// The Lease tab: who may type into the terminal, and what has been done to it.
import { clockTime, eventDetail, leaseLabel } from '../../core/format/labels.js';
import type { JournalEvent } from '../../core/types.js';
import { bold, dim, fit, type Span, span, widthOf, wrap } from '../components/spans.js';
import { actorSpan, outcomeSpan } from '../lists/marks.js';
import { addressOnHost } from '../state/hosts.js';
import { query, resultOf } from '../state/query.js';
import type { TabContext } from './definition.js';
import { documentTab, placeholderFor } from './document.js';

const HISTORY_EVENTS = 100;
const SUMMARY_LINES = 3;

function historyQuery({ state, workspace, terminal }: TabContext) {
  if (!workspace || !terminal) return undefined;
  const { host } = workspace;
  const target = addressOnHost(host, terminal.address);
  return query(
    { name: 'log', input: { target, limit: HISTORY_EVENTS, collect: false }, host },
    // The state has only this machine's journal, so a host's is polled.
    host === undefined
      ? { maxAgeMs: Infinity, version: String(state.events.at(-1)?.id) }
      : { maxAgeMs: 3000, version: String(terminal.lease?.fence) },
  );
}

function historyLines(events: readonly JournalEvent[]): Span[][] {
  if (events.length === 0) return [[dim('Nothing has been done to it yet.')]];
  const cells = [actorSpan, ({ action }: JournalEvent) => span(action), outcomeSpan].map((cell) => ({
    cell,
    width: Math.max(...events.map((event) => widthOf([cell(event)]))) + 2,
  }));
  return events
    .toReversed()
    .map((event) => [
      dim(`${clockTime(event.time)}  `),
      ...cells.flatMap(({ cell, width }) => fit([cell(event)], width)),
      dim(eventDetail(event)),
    ]);
}

const histories = new WeakMap<readonly JournalEvent[], Span[][]>();

function historyOf(context: TabContext) {
  const asked = historyQuery(context);
  const result = asked && resultOf(context.state, asked);
  const events = result?.value?.events;
  if (!events) return placeholderFor(result, context);
  const lines = histories.get(events) ?? historyLines(events);
  histories.set(events, lines);
  return lines;
}

export const leaseTab = documentTab({
  title: 'Lease',
  appliesTo: ({ terminal }) => terminal !== undefined,
  queries: (context) => [historyQuery(context) ?? []].flat(),
  lines(context) {
    const { state, terminal, width } = context;
    const summary = terminal?.lease
      ? leaseLabel(terminal.lease, state.now)
      : 'Free: anyone can type into it.';
    return [...wrap(summary, width, SUMMARY_LINES), [], [bold('History')], ...historyOf(context)];
  },
});
