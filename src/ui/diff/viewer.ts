// The viewer's state. It shows one version of the diff until it is reloaded, so lines never move under the cursor.
import type { Editor } from '../state/editor.js';
import { type State, type Step, step } from '../state/model.js';
import { type Comment, type Commented, type Place, withComments } from './comments.js';
import type { Diff } from './rows.js';
import type { DiffSource } from './source.js';

export interface Viewer {
  source: DiffSource;
  /** Null until it has loaded. */
  diff: Diff | null;
  comments: readonly Comment[];
  /** What the viewer is waiting for, such as `Loading`. */
  busy: string | null;
  /** Indexes of rows. */
  cursor: number;
  top: number;
  showsFiles: boolean;
  /** A comment that was cancelled, removed or not saved. It comes back with the next comment on its line. */
  draft: { place: Place; text: string } | null;
}

declare module '../state/model.js' {
  interface Modes {
    diff: { viewer: Viewer; showsHelp?: true };
    /** `id` is that of the comment being edited. */
    comment: { viewer: Viewer; editor: Editor; place: Place; id: string | undefined };
  }
}

const NOTHING: Commented = { rows: [], files: [], hunks: [], digits: 0, comments: new Map() };

export const contentOf = ({ diff, comments }: Viewer) => (diff ? withComments(diff, comments) : NOTHING);

export const viewing = (state: State, viewer: Viewer): State => ({
  ...state,
  mode: { kind: 'diff', viewer },
});

/** Applies the end of a call to the viewer that made it, if that is still open. */
export function updateViewer(state: State, { source }: Viewer, change: (viewer: Viewer) => Viewer): State {
  const { mode } = state;
  if (!('viewer' in mode) || mode.viewer.source !== source) return state;
  return { ...state, mode: { ...mode, viewer: change(mode.viewer) } };
}

/** Goes on with the viewer as it is now, unless it has been closed. */
export function withViewer(state: State, { source }: Viewer, next: (viewer: Viewer) => Step): Step {
  const { mode } = state;
  return 'viewer' in mode && mode.viewer.source === source ? next(mode.viewer) : step(state);
}
