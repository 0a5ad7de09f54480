// The Summary tab of the Worktrees view: everything that decides whether a worktree can land.
import { plural } from '../../core/format/text.js';
import { ERROR, WARNING } from '../components/palette.js';
import { dim, fit, type Span, span, wrap } from '../components/spans.js';
import { stateCell, symbolOf } from '../lists/cells.js';
import { keyFor } from '../state/keys.js';
import type { State, Subject } from '../state/model.js';
import { jobMark } from '../worktrees/jobs.js';
import { type Discarded, discardedAgo, type Worktree } from '../worktrees/listing.js';
import { checkMark, linesMark, pullRequestMark } from '../worktrees/marks.js';
import type { WorktreeRow } from '../worktrees/rows.js';
import type { TabContext } from './definition.js';
import { documentTab } from './document.js';

type Lines = Span[][];

const LABEL_WIDTH = 11;
const MAX_WRAPPED_LINES = 20;

const labelled = (label: string, lines: Lines): Lines =>
  lines.map((line, index) => [...fit(index === 0 ? [dim(label)] : [], LABEL_WIDTH), ...line]);

function baseLines({ base, ahead, behind }: Worktree): Lines {
  const distance = ahead === null ? '' : ` · ${plural(ahead, 'commit')} ahead, ${behind} behind`;
  return [[span(base ?? 'none'), dim(distance)]];
}

function changeLines(worktree: Worktree): Lines {
  const { files, uncommitted } = worktree;
  if (!files) return files === 0 ? [[span('none')]] : [];
  const rest = span(uncommitted ? ` · ${uncommitted} uncommitted` : '', { color: WARNING });
  return [[...linesMark(worktree), span(` in ${plural(files, 'file')}`), rest]];
}

function checkLines(state: State, { host }: WorktreeRow, worktree: Worktree): Lines {
  const job = jobMark(state, host, worktree.root);
  if (job.length > 0) return [job];
  if (worktree.check === 'none') return [[span('not run')]];
  return [[...checkMark(worktree), dim(worktree.check === 'stale' ? ' · the files have changed since' : '')]];
}

function conflictLines({ conflicts, problem }: Worktree, width: number): Lines {
  if (conflicts.length === 0) return problem ? [] : [[span('none')]];
  return conflicts.flatMap(({ with: other, files, kind }) => {
    const text = `! ${kind === 'conflict' ? `with ${other}` : `${other} also changes`}: ${files.join(', ')}`;
    return wrap(text, width, MAX_WRAPPED_LINES, { color: WARNING });
  });
}

const agentLines = (state: State, { workspace }: Subject): Lines =>
  workspace.terminals
    .filter(({ agent }) => agent !== null)
    .map((terminal) => [
      symbolOf(terminal),
      span(`${terminal.name}  `),
      ...stateCell({ workspace, terminal }, state),
      dim(`  ${terminal.question ?? ''}`),
    ]);

function aboutDiscarded(state: State, discarded: Discarded): string {
  const until = new Date(discarded.expiresAt).toDateString();
  return `${discarded.branch} was ${discardedAgo(discarded, state.now)}, and is kept until ${until}. Press ${keyFor(state, 'undiscard')} to bring back its commits and files.`;
}

function lines({ state, row: selected, width }: TabContext): Lines {
  const row = selected as WorktreeRow;
  if (row.shows === 'discarded') return wrap(aboutDiscarded(state, row.discarded), width, MAX_WRAPPED_LINES);
  if (row.shows === 'error') return wrap(row.error, width, MAX_WRAPPED_LINES, { color: ERROR });
  const { worktree, subject } = row;
  const { problem, pr, comments } = worktree;
  const room = width - LABEL_WIDTH;
  return [
    ...labelled('Problem', problem ? wrap(problem, room, MAX_WRAPPED_LINES, { color: ERROR }) : []),
    ...labelled('Base', baseLines(worktree)),
    ...labelled('Changes', changeLines(worktree)),
    ...labelled('Check', checkLines(state, row, worktree)),
    ...labelled('Conflicts', conflictLines(worktree, room)),
    ...labelled('Pushed', pr ? [pullRequestMark(pr), [dim(pr.url)]] : []),
    ...labelled('Agents', agentLines(state, subject)),
    ...labelled('Review', comments > 0 ? [[span(`${plural(comments, 'comment')} not sent yet`)]] : []),
  ];
}

export const summaryTab = documentTab({ title: 'Summary', appliesTo: () => true, lines });
