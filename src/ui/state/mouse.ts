import { firstShown, inside, isFramed } from '../components/area.js';
import { segmentAt } from '../components/spans.js';
import { titleSegments } from '../preview/border.js';
import { showView } from './actions.js';
import { type Mouse, WHEEL_LINES } from './key.js';
import { layoutOf, type Region } from './layout.js';
import { type State, type Step, step } from './model.js';
import { previewOf, scrollDialog, scrollPreview, showTab } from './preview.js';
import { cursorIndex, moveCursor, rowsOf } from './rows.js';
import { tabAt } from './tabs.js';

const isOn = ({ left, top, width, height }: Region, { column, row }: Mouse) =>
  column >= left && column < left + width && row >= top && row < top + height;

function clickRow(state: State, list: Region, { row }: Mouse): State {
  const { height } = inside(list);
  const offset = row - list.top - (list.height - height) / 2;
  const { length } = rowsOf(state);
  const top = firstShown(length, cursorIndex(state), height, state.cursors[state.view].top);
  if (offset < 0 || offset >= height || top + offset >= length) return state;
  const moved = moveCursor({ ...state, notice: null }, () => top + offset);
  return { ...moved, cursors: { ...moved.cursors, [state.view]: { ...moved.cursors[state.view], top } } };
}

function clickTab(state: State, region: Region, { column, row }: Mouse): State {
  const preview = previewOf(state, region);
  if (!preview || row !== region.top || !isFramed(region)) return state;
  const segments = titleSegments(preview, preview.tab.draw(preview.context).alert);
  const tab = segmentAt(segments, column - region.left - '╭─'.length)?.tab;
  return tab ? showTab(state, tab.title) : state;
}

export function handleMouse(state: State, mouse: Mouse): Step {
  const { mode } = state;
  const down = { click: 0, 'wheel-up': -1, 'wheel-down': 1 }[mouse.action];
  if ('scroll' in mode) return step({ ...state, mode: { ...mode, scroll: Math.max(0, mode.scroll + down) } });
  if (mode.kind === 'answer') return scrollDialog(state, mode, -down * WHEEL_LINES);
  // While any other prompt is open the cursor must not move, so that it still shows the prompt's target.
  if (mode.kind !== 'browse' && mode.kind !== 'filter') return step(state);

  const { list, preview } = layoutOf(state);
  if (list && isOn(list, mouse))
    return step(down ? moveCursor(state, (index) => index + down) : clickRow(state, list, mouse));
  if (preview && isOn(preview, mouse))
    return down ? scrollPreview(state, -down * WHEEL_LINES) : step(clickTab(state, preview, mouse));
  const view = !down && mouse.row === 0 && mode.kind === 'browse' && tabAt(state, mouse.column);
  return step(view ? showView({ ...state, notice: null }, view) : state);
}
