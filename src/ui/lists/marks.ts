import { exitStatuses } from '../../core/errors.js';
import { writerLabel } from '../../core/format/labels.js';
import { type JournalEvent, type Lease, PERSON, type Status, type Terminal } from '../../core/types.js';
import { ACCENT, ACTIVE, AGENT, ERROR, SUCCESS, WARNING } from '../components/palette.js';
import { type Span, span, type Style } from '../components/spans.js';

/** Every status has a symbol as well as its name, so that colour is never the only indicator. */
export const statusMarks: Record<Status, { symbol: string; style: Style }> = {
  starting: { symbol: '◌', style: { color: ACTIVE } },
  idle: { symbol: '○', style: { dimColor: true } },
  running: { symbol: '●', style: { color: ACCENT } },
  working: { symbol: '●', style: { color: ACTIVE } },
  blocked: { symbol: '!', style: { color: WARNING, bold: true } },
  done: { symbol: '✓', style: { color: SUCCESS } },
  error: { symbol: '✗', style: { color: ERROR } },
  exited: { symbol: '■', style: { dimColor: true } },
  unknown: { symbol: '?', style: { dimColor: true } },
};

export function markOf({ status, exitCode, inputRequest, failure }: Terminal): {
  symbol: string;
  style: Style;
} {
  if (inputRequest) return statusMarks.blocked;
  return statusMarks[failure || (status === 'exited' && exitCode) ? 'error' : status];
}

export function writerSpan(lease: Lease | null): Span {
  const color = lease?.state === 'unreconciled' ? ERROR : lease?.kind === 'person' ? SUCCESS : AGENT;
  return span(writerLabel(lease), { color });
}

export function outcomeSpan({ outcome }: JournalEvent): Span {
  return span(outcome, Object.hasOwn(exitStatuses, outcome) ? { color: ERROR } : {});
}

export const actorSpan = ({ actor }: JournalEvent): Span =>
  span(actor, { color: actor === PERSON ? SUCCESS : AGENT });
