import { isFramed } from '../components/area.js';
import { type Mouse, WHEEL_LINES } from '../state/key.js';
import { bodyOf } from '../state/layout.js';
import { messageLines } from '../state/message-lines.js';
import { type State, type Step, step } from '../state/model.js';
import { scrollBy, show } from './commands.js';
import { contentOf, type Viewer } from './viewer.js';
import { besideMarker, firstListedFile, layoutOfViewer, linesFrom, settled } from './viewport.js';

export function handleViewerMouse(state: State, unsettled: Viewer, { action, column, row }: Mouse): Step {
  if (action !== 'click')
    return scrollBy(state, unsettled, action === 'wheel-up' ? -WHEEL_LINES : WHEEL_LINES);
  const body = bodyOf(state, messageLines(state).length + 1);
  const viewer = settled(unsettled, body);
  const content = contentOf(viewer);
  const { panelWidth, files, stripHeight, code } = layoutOfViewer(viewer, body);
  const line = row - body.top - (isFramed(body) ? 1 : 0);
  if (column < panelWidth || line < stripHeight) {
    const isListed = line >= 0 && line < files.height;
    const cursor = isListed ? content.files[firstListedFile(viewer, files) + line] : undefined;
    return cursor === undefined ? step(state) : show(state, { ...viewer, cursor, top: cursor });
  }
  const clicked = linesFrom(content, viewer.top, besideMarker(code))[line - stripHeight];
  return clicked ? show(state, { ...viewer, cursor: clicked.index }) : step(state);
}
