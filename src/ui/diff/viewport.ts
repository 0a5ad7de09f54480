// Where the parts of the viewer go, and which rows are on screen. Only those rows are ever measured.
import { type Area, firstShown, inside } from '../components/area.js';
import type { Span } from '../components/spans.js';
import type { Commented } from './comments.js';
import { rowLines } from './draw-row.js';
import { sectionAt } from './rows.js';
import { contentOf, type Viewer } from './viewer.js';

const SIDE_BY_SIDE_COLUMNS = 110;
const FILE_PANEL_WIDTH = { least: 32, most: 48 };
/** On a narrow screen, the files are above the code, and take at most one line in this many. */
const FILE_STRIP_SHARE = 5;
/** Rows that stay visible beyond the cursor. */
const MARGIN = 3;
const MARKER_WIDTH = 2;

export interface ViewerLayout {
  /** The width of the panel of files, or 0 if there is none. */
  panelWidth: number;
  /** The room for the list of files, in either place. */
  files: Area;
  /** The lines above the code, in its panel. */
  stripHeight: number;
  code: Area;
}

export function layoutOfViewer({ diff, showsFiles }: Viewer, area: Area): ViewerLayout {
  const count = showsFiles ? (diff?.files.length ?? 0) : 0;
  if (count > 0 && area.width >= SIDE_BY_SIDE_COLUMNS) {
    const { least, most } = FILE_PANEL_WIDTH;
    const panelWidth = Math.max(least, Math.min(most, Math.floor(area.width / 4)));
    const [files, code] = [panelWidth, area.width - panelWidth].map((width) => inside({ ...area, width }));
    return { panelWidth, files: files ?? area, stripHeight: 0, code: code ?? area };
  }
  const { width, height } = inside(area);
  const listed = count > 1 ? Math.min(count, Math.floor(height / FILE_STRIP_SHARE)) : 0;
  const stripHeight = listed > 0 ? listed + 1 : 0;
  return {
    panelWidth: 0,
    files: { width, height: listed },
    stripHeight,
    code: { width, height: height - stripHeight },
  };
}

export const currentFile = (viewer: Viewer) => sectionAt(contentOf(viewer).files, viewer.cursor);

export const firstListedFile = (viewer: Viewer, { height }: Area) =>
  firstShown(contentOf(viewer).files.length, currentFile(viewer), height);

/** A row with its comments, and the blank line that ends a file. */
function linesAt(content: Commented, index: number, width: number, isSelected = false): Span[][] {
  const { rows, digits, comments } = content;
  const [row, next] = [rows[index], rows[index + 1]];
  if (!row) return [];
  const lines = rowLines(row, { width, digits }, comments.get(index), isSelected);
  return next && next.file !== row.file ? [...lines, []] : lines;
}

/** The first row of a screen that ends with the row `last`. */
function topEndingAt(content: Commented, last: number, { width, height }: Area): number {
  let top = last;
  let room = height - linesAt(content, last, width).length;
  while (top > 0 && (room -= linesAt(content, top - 1, width).length) >= 0) top--;
  return top;
}

/** The screen lines from the row `top` on, each with the index of its row. */
export function linesFrom(content: Commented, top: number, { width, height }: Area, cursor?: number) {
  const lines: { index: number; spans: Span[]; isFirst: boolean }[] = [];
  for (let index = top; index < content.rows.length && lines.length < height; index++)
    linesAt(content, index, width, index === cursor).forEach((spans, offset) =>
      lines.push({ index, spans, isFirst: offset === 0 }),
    );
  return lines.slice(0, height);
}

/** `top`, or an earlier row if the screen would otherwise end with empty lines. */
export function fillingScreen(content: Commented, top: number, area: Area): number {
  const last = content.rows.length - 1;
  const isFarFromEnd = last - top >= area.height;
  return Math.max(0, isFarFromEnd ? top : Math.min(top, topEndingAt(content, last, area)));
}

export const besideMarker = ({ width, height }: Area): Area => ({ width: width - MARKER_WIDTH, height });

/** Brings the cursor within the rows, and scrolls no further than is needed to show it. */
export function settled(viewer: Viewer, area: Area): Viewer {
  const content = contentOf(viewer);
  const room = besideMarker(layoutOfViewer(viewer, area).code);
  const last = Math.max(0, content.rows.length - 1);
  const cursor = Math.max(0, Math.min(viewer.cursor, last));
  const margin = Math.min(MARGIN, Math.floor(room.height / 4));
  const highest = Math.min(cursor, topEndingAt(content, Math.min(last, cursor + margin), room));
  // A file's heading needs nothing above it.
  const lowest = content.rows[cursor]?.kind === 'file' ? cursor : cursor - margin;
  return {
    ...viewer,
    cursor,
    top: fillingScreen(content, Math.max(highest, Math.min(viewer.top, lowest)), room),
  };
}
