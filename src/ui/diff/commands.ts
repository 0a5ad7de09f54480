// The viewer's keys. This table also feeds its footer and its help.
import { join } from 'node:path';
import type { ActionName } from '../../core/config/key-table.js';
import { editorWith } from '../state/editor.js';
import { bodyOf } from '../state/layout.js';
import { type State, type Step, step, withNotice } from '../state/model.js';
import { type Place, placeOf } from './comments.js';
import { markReviewed, reload, removeComment, sendComments } from './requests.js';
import type { Diff } from './rows.js';
import { contentOf, type Viewer, viewing, withViewer } from './viewer.js';
import { layoutOfViewer, settled } from './viewport.js';

type Run = (state: State, viewer: Viewer, diff: Diff) => Step;

export interface Command {
  keys: string[];
  help: string;
  /** Its label in the footer, while it is worth showing there. */
  hint?(viewer: Viewer, diff: Diff): string | false;
  /** It makes a call, so it must wait for the one before. */
  calls?: true;
  run: Run;
}

/** Rows above a hunk or a comment that the cursor jumps to. */
const LEAD_ROWS = 5;

export const show = (state: State, viewer: Viewer): Step =>
  step(viewing(state, settled(viewer, bodyOf(state, 1))));

export const scrollBy = (state: State, viewer: Viewer, rows: number) =>
  show(state, { ...viewer, cursor: viewer.cursor + rows, top: viewer.top + rows });

const moveTo =
  (to: (cursor: number) => number): Run =>
  (state, viewer) =>
    show(state, { ...viewer, cursor: to(viewer.cursor) });

const page =
  (share: number): Run =>
  (state, viewer) => {
    const { height } = layoutOfViewer(viewer, bodyOf(state, 1)).code;
    return scrollBy(state, viewer, Math.sign(share) * Math.ceil(Math.abs(share) * height));
  };

/** The list's actions that also work here, under whatever keys the user has given them. */
export const movements: Partial<Record<ActionName, Run>> = {
  down: moveTo((cursor) => cursor + 1),
  up: moveTo((cursor) => cursor - 1),
  pageDown: page(1 / 2),
  pageUp: page(-1 / 2),
  scrollDown: page(1 / 2),
  scrollUp: page(-1 / 2),
  first: moveTo(() => 0),
  last: moveTo(() => Infinity),
};

const jump =
  (to: 'hunk' | 'file', direction: 'next' | 'previous'): Run =>
  (state, viewer) => {
    const starts = contentOf(viewer)[`${to}s`];
    const cursor =
      direction === 'next'
        ? starts.find((index) => index > viewer.cursor)
        : starts.findLast((index) => index < viewer.cursor);
    if (cursor === undefined) return step(withNotice(state, `There is no ${direction} ${to}.`));
    return show(state, { ...viewer, cursor, top: to === 'file' ? cursor : cursor - LEAD_ROWS });
  };

const NO_COMMENTS = 'There are no comments. Press c to comment on a line.';

const nextComment: Run = (state, viewer) => {
  const places = [...contentOf(viewer).comments.keys()].sort((a, b) => a - b);
  const cursor = places.find((index) => index > viewer.cursor) ?? places[0];
  if (cursor === undefined) return step(withNotice(state, NO_COMMENTS));
  return show(state, { ...viewer, cursor, top: cursor - LEAD_ROWS });
};

const commentAtCursor = (viewer: Viewer) => contentOf(viewer).comments.get(viewer.cursor)?.[0];

function placeAtCursor(viewer: Viewer): Place | undefined {
  const row = contentOf(viewer).rows[viewer.cursor];
  if (row?.kind === 'code') return placeOf(row);
  const comment = commentAtCursor(viewer);
  return comment && { path: comment.path, line: comment.line, removed: comment.removed, code: comment.code };
}

const writeComment: Run = (state, viewer) => {
  const [place, existing] = [placeAtCursor(viewer), commentAtCursor(viewer)];
  if (!place) return step(withNotice(state, 'Move to a line of code to comment on it.'));
  const { draft } = viewer;
  const isDrafted = (['path', 'line', 'removed'] as const).every((key) => draft?.place[key] === place[key]);
  const editor = editorWith((isDrafted ? draft : existing)?.text ?? '');
  return step({ ...state, mode: { kind: 'comment', viewer, editor, place, id: existing?.id } });
};

const remove: Run = (state, viewer) => {
  const [place, comment] = [placeAtCursor(viewer), commentAtCursor(viewer)];
  if (!place || !comment) return step(withNotice(state, 'This line has no comment.'));
  const canReturn = contentOf(viewer).rows[viewer.cursor]?.kind === 'code';
  const notice = `Removed the comment.${canReturn ? ' Press c to get its text back.' : ''}`;
  return removeComment(state, { ...viewer, draft: { place, text: comment.text } }, comment.id, notice);
};

const edit: Run = (state, viewer, { root }) => {
  const row = contentOf(viewer).rows[viewer.cursor];
  const refuse = (text: string) => step(withNotice(state, text, 'error'));
  if (!row?.file) return refuse('Move to a file to edit it.');
  const { host } = viewer.source;
  if (host !== undefined) return refuse(`This file is on ${host}. Attach to a terminal there to edit it.`);
  if (row.file.status === 'deleted') return refuse('This file was deleted, so there is nothing to edit.');
  if (row.file.path.includes('\ufffd')) return refuse("This file's name is not UTF-8. Open it from a shell.");
  return step(state, {
    kind: 'edit-file',
    path: join(root, row.file.path),
    line: row.kind === 'code' ? Math.max(1, row.newLine) : undefined,
    done: (later) => withViewer(later, viewer, (now) => reload(later, now)),
  });
};

const toggleSinceReview: Run = (state, viewer, { reviewedAt, sinceReview }) =>
  reviewedAt === null
    ? step(withNotice(state, 'There has been no review yet. Send your comments, or press m to mark one.'))
    : reload(state, viewer, !sinceReview);

/** In the order of the footer, which drops hints from the end. */
export const commands: Command[] = [
  {
    keys: ['c', 'enter'],
    help: 'comment on this line, or edit its comment',
    hint: (viewer) =>
      placeAtCursor(viewer) !== undefined && (commentAtCursor(viewer) ? 'edit comment' : 'comment'),
    run: writeComment,
  },
  {
    keys: ['S'],
    help: 'send all comments to the agent as one prompt',
    hint: ({ comments: { length } }) => length > 0 && `send ${length}`,
    calls: true,
    run: (state, viewer, diff) =>
      viewer.comments.length > 0 ? sendComments(state, viewer, diff) : step(withNotice(state, NO_COMMENTS)),
  },
  {
    keys: ['r'],
    help: 'show only what has changed since your review, or everything',
    hint: (_, { reviewedAt, sinceReview }) =>
      reviewedAt !== null && (sinceReview ? 'show all' : 'since review'),
    calls: true,
    run: toggleSinceReview,
  },
  {
    keys: ['x'],
    help: "remove this line's comment",
    hint: (viewer) => commentAtCursor(viewer) !== undefined && 'remove',
    calls: true,
    run: remove,
  },
  {
    keys: ['n'],
    help: 'next hunk',
    hint: (_, { patch }) => patch !== '' && 'next hunk',
    run: jump('hunk', 'next'),
  },
  { keys: ['p', 'N'], help: 'previous hunk', run: jump('hunk', 'previous') },
  {
    keys: [']'],
    help: 'next file',
    hint: (_, { files }) => files.length > 1 && 'next file',
    run: jump('file', 'next'),
  },
  { keys: ['['], help: 'previous file', run: jump('file', 'previous') },
  { keys: ['tab'], help: 'next comment', run: nextComment },
  { keys: ['space'], help: 'a page down', run: page(1) },
  {
    keys: ['e'],
    help: 'open this line in your editor',
    hint: ({ source }, { files }) => source.host === undefined && files.length > 0 && 'editor',
    calls: true,
    run: edit,
  },
  {
    keys: ['m'],
    help: 'mark these changes as reviewed, and send nothing',
    hint: (_, { files }) => files.length > 0 && 'mark reviewed',
    calls: true,
    run: markReviewed,
  },
  {
    keys: ['R', 'ctrl+r'],
    help: 'load the latest changes',
    hint: () => 'reload',
    calls: true,
    run: (state, viewer) => reload(state, viewer),
  },
  {
    keys: ['f'],
    help: 'hide or show the list of files',
    run: (state, viewer) => show(state, { ...viewer, showsFiles: !viewer.showsFiles }),
  },
];
