// Shows a match in tmux's copy mode.
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { findAgain } from '../../format/find-again.js';
import { withoutCutMarks } from '../../format/search-match.js';
import { ownedByAnotherProcess } from '../../terminals/backends/foreign-pty.js';
import { TmuxTerminal } from '../../terminals/backends/tmux.js';
import type { ScreenView } from '../../tmux/capture.js';
import { showInCopyMode } from '../../tmux/copy-mode.js';
import { PinnedTmux } from '../../tmux/pinned.js';
import { type TargetRef, terminalToView } from '../resolve.js';
import { splitScreen } from './lines.js';

interface Position {
  line: string;
  linesFromEnd: number;
}

const visibleLength = (text: string) => text.replace(/\s+/g, '').length;

/** The row on which the match's line starts. */
function rowOf({ rows, joined }: ScreenView, { line, linesFromEnd }: Position): number | undefined {
  const text = withoutCutMarks(line);
  const lines = splitScreen(joined);
  const index = findAgain(lines, text, linesFromEnd);
  if (index === -1) return undefined;
  // Wrapping changes only whitespace, so the other characters lead from a line to its row.
  const preceding = [...lines.slice(0, index), lines[index]?.slice(0, lines[index].indexOf(text)) ?? ''];
  let remaining = preceding.reduce((sum, one) => sum + visibleLength(one), 0);
  return rows.findIndex((row) => (remaining -= visibleLength(row)) < 0);
}

export async function reveal(
  call: Call,
  { line, linesFromEnd, ...ref }: TargetRef & Position,
): Promise<{ outcome: 'revealed' }> {
  const { terminal } = await terminalToView(call, ref, 'read');
  if (!(terminal instanceof TmuxTerminal)) throw ownedByAnotherProcess(terminal.address);
  const view = await terminal.view(Infinity);
  const row = rowOf(view, { line, linesFromEnd });
  if (row === undefined)
    throw new LeasemuxError('not_found', `That line is no longer in ${terminal.address}.`, 'Search again.');
  const tmux = new PinnedTmux(call.tmux, terminal.snapshot.instance);
  await showInCopyMode(tmux, terminal.paneId, row, view);
  return { outcome: 'revealed' };
}
