// The viewer's calls. It stays on screen while they run, so the user can read on.
import { plural } from '../../core/format/text.js';
import type { Input, OperationName, Result } from '../../core/operations/table.js';
import { explainWarning } from '../state/hints.js';
import { onHost } from '../state/hosts.js';
import { queryEffect } from '../state/calls.js';
import { andThen, browsing, type Request, type State, type Step, step, withNotice } from '../state/model.js';
import { loadHighlighters } from './code.js';
import { findPlace, type Place, placeOf, rowsOfFile } from './comments.js';
import { type Diff, rowsOfDiff, sectionAt } from './rows.js';
import type { DiffSource } from './source.js';
import { contentOf, updateViewer, type Viewer, viewing, withViewer } from './viewer.js';

const busyWith = (state: State, viewer: Viewer, busy: string | null) =>
  updateViewer(state, viewer, (now) => ({ ...now, busy }));

/** Keeps the cursor on the same line of code, at the same height on the screen. */
function showing(viewer: Viewer, diff: Diff): Viewer {
  const row = contentOf(viewer).rows[viewer.cursor];
  const parsed = rowsOfDiff(diff);
  const { start, own } = rowsOfFile(parsed, row?.file?.path ?? '');
  if (!row || own.length === 0) {
    const [firstChange = 0] = parsed.hunks;
    return { ...viewer, diff, cursor: sectionAt(parsed.files, firstChange) === 0 ? firstChange : 0, top: 0 };
  }
  const nearby = own.findLastIndex(
    (one) => one.kind === 'code' && row.kind === 'code' && one.newLine <= row.newLine,
  );
  const cursor = (row.kind === 'code' && findPlace(parsed, placeOf(row))) || start + Math.max(0, nearby);
  return { ...viewer, diff, cursor, top: cursor - (viewer.cursor - viewer.top) };
}

const warningsOf = (state: State, { warnings = [] }: { warnings?: string[] }) =>
  warnings.map((warning) => explainWarning(state, warning));

export function reload(state: State, viewer: Viewer, sinceReview = viewer.diff?.sinceReview): Step {
  const { input, host } = viewer.source;
  const failed = (later: State, error: string) =>
    withViewer(later, viewer, ({ diff }) =>
      step(withNotice(diff ? busyWith(later, viewer, null) : browsing(later), error, 'error')),
    );
  const loadComments = (diff: Diff) =>
    queryEffect({ name: 'review.ls', input, host }, (later, { result, error }) => {
      if (!result) return failed(later, error);
      return withViewer(later, viewer, () => {
        const shown = updateViewer(later, viewer, (now) => ({
          ...showing(now, diff),
          ...result,
          busy: null,
        }));
        const warning = warningsOf(later, diff).join(' ');
        return step(warning ? withNotice(shown, warning) : shown);
      });
    });
  return step(
    busyWith(state, viewer, 'Loading'),
    queryEffect({ name: 'diff', input: { ...input, sinceReview }, host }, (later, { result, error }) =>
      result ? step(later, loadComments(result)) : failed(later, error),
    ),
  );
}

export function openViewer(state: State, source: DiffSource): Step {
  void loadHighlighters();
  const viewer: Viewer = {
    source,
    diff: null,
    comments: [],
    busy: null,
    cursor: 0,
    top: 0,
    showsFiles: true,
    draft: null,
  };
  return reload(viewing(state, viewer), viewer);
}

/** `done` runs only after a success. The runtime reports a failure, even if the viewer has closed. */
function change<Name extends OperationName>(
  state: State,
  viewer: Viewer,
  busy: string,
  request: { name: Name; input: Input<Name> },
  done: (state: State, result: Result<Name>) => Step,
): Step {
  return step(viewing(state, { ...viewer, busy }), {
    kind: 'call',
    request: { ...request, host: viewer.source.host } as Request,
    subject: JSON.stringify(viewer.source.input),
    done: (result) => (later) => {
      const idle = busyWith(later, viewer, null);
      return result ? done(idle, result as Result<Name>) : step(idle);
    },
  });
}

export function saveComment(state: State, viewer: Viewer, place: Place, text: string, id?: string): Step {
  const { path: file, ...line } = place;
  const draft = { place, text };
  const input = { ...viewer.source.input, file, ...line, text, id };
  return change(
    state,
    { ...viewer, draft },
    'Saving',
    { name: 'review.comment', input },
    (later, { comments }) =>
      step(
        updateViewer(later, viewer, (now) => ({
          ...now,
          comments,
          draft: now.draft === draft ? null : now.draft,
        })),
      ),
  );
}

export function removeComment(state: State, viewer: Viewer, id: string, notice: string): Step {
  const input = { ...viewer.source.input, id };
  return change(state, viewer, 'Removing', { name: 'review.rm', input }, (later, { comments }) =>
    step(
      withNotice(
        updateViewer(later, viewer, (now) => ({ ...now, comments })),
        notice,
      ),
    ),
  );
}

/** What is marked as reviewed is the version on screen, and not what the agent has written since. */
const reviewed = ({ source }: Viewer, { tree, mergeBase }: Diff) => ({ ...source.input, tree, mergeBase });

const reloadAfter = (state: State, viewer: Viewer, notice: string) =>
  andThen(step(withNotice(state, notice)), (later) => withViewer(later, viewer, (now) => reload(later, now)));

export function sendComments(state: State, viewer: Viewer, diff: Diff): Step {
  const input = { ...reviewed(viewer, diff), ...viewer.source.recipient };
  return change(state, viewer, 'Sending', { name: 'review.send', input }, (later, result) => {
    const what = plural(result.comments, 'comment');
    const agent = onHost(viewer.source.host, result.terminal);
    const facts: Partial<Record<typeof result.outcome, string>> = {
      scheduled: `Queued ${what} until ${agent} is free.`,
      submitted: `Sent ${what} to ${agent}.`,
      queued: `Sent ${what} to ${agent}, which has queued the prompt.`,
    };
    const notice = [facts[result.outcome], ...warningsOf(later, result)].filter(Boolean).join(' ');
    return reloadAfter(later, viewer, notice);
  });
}

export function markReviewed(state: State, viewer: Viewer, diff: Diff): Step {
  return change(state, viewer, 'Marking', { name: 'review.mark', input: reviewed(viewer, diff) }, (later) =>
    reloadAfter(later, viewer, 'Marked as reviewed.'),
  );
}
