// How a worktree's changes, check, conflicts and pull request are written in a row.
import { ACTIVE, ERROR, SUCCESS, WARNING } from '../components/palette.js';
import { dim, joined, type Span, span, widthOf } from '../components/spans.js';
import type { Worktree } from './listing.js';

type PullRequest = NonNullable<Worktree['pr']>;

const checkMarks: Record<Worktree['check'], Span[]> = {
  none: [],
  running: [span('● checking', { color: ACTIVE })],
  passed: [span('✓ checked', { color: SUCCESS })],
  failed: [span('✗ check failed', { color: ERROR })],
  stale: [dim('○ check stale')],
};

const ciMarks: Record<PullRequest['ci'], Span[]> = {
  none: [],
  pending: [span(' ● CI running', { color: ACTIVE })],
  passed: [span(' ✓ CI passed', { color: SUCCESS })],
  failed: [span(' ✗ CI failed', { color: ERROR })],
};

export const checkMark = ({ check }: Worktree): Span[] => checkMarks[check];

export function linesMark({ added, removed, files }: Worktree): Span[] {
  if (!files) return [];
  return [span(`+${added}`, { color: SUCCESS }), span(` −${removed}`, { color: ERROR })];
}

export const uncommittedMark = (count: number | null | undefined): Span[] =>
  count ? [span(`±${count}`, { color: WARNING })] : [];

export function conflictMark({ conflicts }: Worktree): Span[] {
  if (conflicts.length === 0) return [];
  const isCertain = conflicts.some(({ kind }) => kind === 'conflict');
  return [span(isCertain ? '! conflicts' : '! overlaps', { color: WARNING })];
}

export function pullRequestMark(pr: PullRequest | null): Span[] {
  if (!pr) return [];
  const isFinished = pr.state === 'merged' || pr.state === 'closed';
  return [
    span(`PR #${pr.number}`),
    dim(pr.state === 'open' ? '' : ` ${pr.state}`),
    ...(isFinished ? [] : ciMarks[pr.ci]),
  ];
}

export const problemMark = ({ problem }: Worktree): Span[] =>
  problem ? [span('✗ unreadable', { color: ERROR })] : [];

/** The marks in their order. Those of the lowest rank are left out until the rest fit, and `…` says so. */
export function marksWithin(marks: [rank: number, mark: Span[]][], width: number): Span[] {
  const present = marks.filter(([, mark]) => mark.length > 0);
  const ranks = present.map(([rank]) => rank).sort((a, b) => a - b);
  const lines = ranks.map((lowest, left) => [
    ...joined(
      present.flatMap(([rank, mark]) => (rank >= lowest ? [mark] : [])),
      span('  '),
    ),
    dim(left > 0 ? ' …' : ''),
  ]);
  return lines.find((line) => widthOf(line) <= width) ?? lines.at(-1) ?? [];
}
