// Panel positions, used both for drawing and for mouse hit testing.
import type { Area } from '../components/area.js';
import { messageLines } from './message-lines.js';
import type { State } from './model.js';
import { views } from './view-table.js';

const SIDE_BY_SIDE_COLUMNS = 100;
const PREVIEW_ROWS = 16;
/** A list this wide leaves 120 columns for the preview on a screen of 200. */
const MAX_LIST_WIDTH = 76;
const SHORT_LIST_HEIGHT = 8;
/** The size of the list while the preview is enlarged. */
const SMALL_LIST = { width: 26, height: 5 };

export interface Region extends Area {
  left: number;
  top: number;
}

export type Layout = Partial<Record<'list' | 'preview', Region>>;

/** The region between the header and the footer. */
export function bodyOf({ size }: State, footerHeight: number): Region {
  const top = size.rows - footerHeight >= 2 ? 1 : 0;
  return { left: 0, top, width: size.columns, height: size.rows - top - footerHeight };
}

function sideBySide(body: Region, { enlarged, popup }: State): Layout {
  // The popup's rows have whole addresses.
  const share = Math.floor(body.width * (popup ? 2 / 3 : 1 / 2));
  const width = enlarged ? SMALL_LIST.width : Math.min(MAX_LIST_WIDTH, share);
  return { list: { ...body, width }, preview: { ...body, left: width, width: body.width - width } };
}

export function layoutOf(state: State, body = bodyOf(state, messageLines(state).length + 1)): Layout {
  const { mode, size, enlarged } = state;
  const { tabs, beside } = views[state.view];
  const rowCount = views[state.view].rows(state).length;
  const isWide = size.columns >= SIDE_BY_SIDE_COLUMNS;
  const isTall = size.rows >= PREVIEW_ROWS;
  if (state.watching || mode.kind === 'answer') return { preview: body };
  if (tabs.length === 0 || !isTall) return { list: body };
  // While a filter is being typed, the layout must not jump when nothing matches.
  if (rowCount === 0 && !state.filter) return { list: body };
  if (beside && isWide) return sideBySide(body, state);
  // Based on the screen size and not the body's, so that a notice in the footer does not move the rows.
  const half = Math.floor(size.rows / 2) - 1;
  const needed = beside ? half : Math.max(SHORT_LIST_HEIGHT, rowCount + 2);
  const height = enlarged ? SMALL_LIST.height : Math.min(half, needed);
  return {
    list: { ...body, height },
    preview: { ...body, top: body.top + height, height: body.height - height },
  };
}
