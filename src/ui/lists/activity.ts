// What a terminal's row says that it is doing.
import { shortened } from '../../core/format/shortened.js';
import type { Terminal as Listed } from '../../core/types.js';
import { ACCENT, WARNING } from '../components/palette.js';
import { dim, fit, joined, type Span, span, widthOf } from '../components/spans.js';
import { writerSpan } from './marks.js';

type Terminal = Listed & { title?: string | null; ports?: number[]; queued?: number };

/** Badges are abbreviated rather than leave less than this for the task. */
const MIN_TASK_WIDTH = 16;

function taskOf(terminal: Terminal, width: number): Span[] {
  const { name, agent, status, command, question, inputRequest, title } = terminal;
  const isAtWork = status === 'running' || status === 'exited';
  const text = question ?? inputRequest?.prompt ?? title ?? (!agent && isAtWork ? command : '');
  const kind = agent && !name.startsWith(agent) ? [dim(agent)] : [];
  return joined([kind, [span(shortened(text, 2 * width + 1).replace(/\s+/g, ' '))]], dim(' · '));
}

function badgesOf({ lease, ports = [], queued, sandboxed }: Terminal, isShort: boolean): Span[] {
  const isHeld = lease && lease.state !== 'unreconciled';
  const listed = ports.slice(0, isShort ? 1 : 3);
  const more = listed.length < ports.length ? '…' : '';
  return joined(
    [
      [span(listed.map((port) => `:${port}`).join(' ') + more, { color: ACCENT })],
      [dim(isHeld && !isShort ? 'held by ' : ''), writerSpan(lease)],
      queued ? [span(`${queued} queued`, { color: WARNING })] : [],
      sandboxed ? [dim(isShort ? 'sandbox' : 'sandboxed')] : [],
    ],
    dim(' · '),
  );
}

/** The task or command, and at the right the badges: ports, holder, queue and sandbox. The task is cut first. */
export function activityOf(terminal: Terminal, width: number): Span[] {
  const task = taskOf(terminal, width);
  const full = badgesOf(terminal, false);
  if (full.length === 0) return task;
  const wanted = task.length > 0 ? Math.min(widthOf(task), MIN_TASK_WIDTH) + 2 : 0;
  const badges = wanted + widthOf(full) <= width ? full : badgesOf(terminal, true);
  const room = width - widthOf(badges);
  if (room < 0) return badges;
  return [...(room > 4 ? [...fit(task, room - 1), span(' ')] : fit([], room)), ...badges];
}
