// Panel positions, used both for drawing and for mouse hit testing.
import type { Area } from '../components/area.js';
import { messageLines } from './message-lines.js';
import type { State } from './model.js';
import { views } from './view-table.js';

const SIDE_BY_SIDE_COLUMNS = 100;
const PREVIEW_ROWS = 16;
const LEASE_PANEL_HEIGHT = 5;
const SHORT_LIST_HEIGHT = 8;
/** The size of the list while the preview is enlarged. */
const SMALL_LIST = { width: 26, height: 5 };

export interface Region extends Area {
  left: number;
  top: number;
}

export type Layout = Partial<Record<'list' | 'preview' | 'lease', Region>>;

/** The region between the header and the footer. */
export function bodyOf({ size }: State, footerHeight: number): Region {
  const top = size.rows - footerHeight >= 2 ? 1 : 0;
  return { left: 0, top, width: size.columns, height: size.rows - top - footerHeight };
}

function sideBySide(body: Region, isEnlarged: boolean): Layout {
  const width = isEnlarged ? SMALL_LIST.width : Math.min(64, Math.max(50, Math.floor(body.width * 0.4)));
  const list = { ...body, width };
  const right = { ...body, left: width, width: body.width - width };
  if (isEnlarged) return { list, preview: right };
  const height = body.height - LEASE_PANEL_HEIGHT;
  return {
    list,
    preview: { ...right, height },
    lease: { ...right, top: body.top + height, height: LEASE_PANEL_HEIGHT },
  };
}

export function layoutOf(state: State, body = bodyOf(state, messageLines(state).length + 1)): Layout {
  const { mode, size, enlarged } = state;
  const { detail, beside } = views[state.view];
  const isWide = size.columns >= SIDE_BY_SIDE_COLUMNS;
  const isTall = size.rows >= PREVIEW_ROWS;
  if (state.watching || mode.kind === 'answer') return { preview: body };
  if (!detail || !isTall) return { list: body };
  if (beside && isWide) return sideBySide(body, enlarged);
  // Based on the screen size and not the body's, so that a notice in the footer does not move the rows.
  const half = Math.floor(size.rows / 2) - 1;
  const needed = beside ? half : Math.max(SHORT_LIST_HEIGHT, views[state.view].rows(state).length + 2);
  const height = enlarged ? SMALL_LIST.height : Math.min(half, needed);
  return {
    list: { ...body, height },
    [detail]: { ...body, top: body.top + height, height: body.height - height },
  };
}
