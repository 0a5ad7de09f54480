// Which tab the preview shows, and the keys that act on it.
import { parseAnsi } from '../components/ansi.js';
import { type Area, inside, windowOf } from '../components/area.js';
import { reflow } from '../components/reflow.js';
import type { PreviewTab, TabContext } from '../preview/definition.js';
import { following, screenTab } from '../preview/screen.js';
import { errorOfHost } from './hosts.js';
import { layoutOf } from './layout.js';
import { keyOf } from './listings.js';
import { type ModeOf, type State, type Step, step, withNotice } from './model.js';
import { rowAtCursor, selected, selectedHost, shownTerminal } from './rows.js';
import { views } from './view-table.js';

export interface Preview {
  /** The view's tabs that apply to the selected row. */
  tabs: readonly PreviewTab[];
  tab: PreviewTab;
  context: TabContext;
}

export const isTyping = ({ mode }: State) => mode.kind === 'type';

/** Undefined if no preview is on screen. */
export function previewOf(
  state: State,
  area: Area | undefined = layoutOf(state).preview,
): Preview | undefined {
  const row = rowAtCursor(state);
  if (!area || !row) return undefined;
  const context = { state, row, ...(shownTerminal(state) ?? selected(state)), ...inside(area) };
  // Keys must never go to a screen that is hidden. The Screen tab also says why a host is unreachable.
  const needsScreen =
    isTyping(state) || state.mode.kind === 'answer' || errorOfHost(state, selectedHost(state));
  const tabs = needsScreen ? [] : views[state.view].tabs.filter((tab) => tab.appliesTo(context));
  const tab = tabs.find(({ title }) => title === state.display.tabs[state.view]) ?? tabs[0] ?? screenTab;
  return { tabs, tab, context };
}

export function showTab(state: State, title: string): State {
  const { display, view } = state;
  return { ...following(state), display: { ...display, tabs: { ...display.tabs, [view]: title } } };
}

export function switchTab(state: State, by: 1 | -1): State {
  const preview = previewOf(state);
  const next = preview?.tabs.at((preview.tabs.indexOf(preview.tab) + by) % preview.tabs.length);
  return next ? showTab(state, next.title) : state;
}

export function previewHeight(state: State): number {
  const { preview } = layoutOf(state);
  return preview ? inside(preview).height : 0;
}

export function dialogWindow({ screen, back: wanted }: ModeOf<'answer'>, { width, height }: Area) {
  const lines = reflow(parseAnsi(screen ?? ''), width, height);
  const { shown, back } = windowOf(lines, height, wanted);
  return { shown, back, above: lines.length - back - shown.length };
}

export function scrollDialog(state: State, mode: ModeOf<'answer'>, linesUp: number): Step {
  const { preview } = layoutOf(state);
  const back = preview ? dialogWindow({ ...mode, back: mode.back + linesUp }, inside(preview)).back : 0;
  return step({ ...state, mode: { ...mode, back } });
}

export function scrollPreview(state: State, linesUp: number): Step {
  const preview = previewOf(state);
  return preview ? preview.tab.scroll(preview.context, linesUp) : step(following(state));
}

export function copyPreview(state: State): Step {
  const preview = previewOf(state);
  const text = preview?.tab.copy(preview.context);
  const from = preview?.context.terminal?.address ?? preview?.context.workspace?.name;
  return text && from
    ? step(state, { kind: 'copy', text, from })
    : step(withNotice(state, 'There is nothing to copy.'));
}

/** Drops the scrollback capture when the cursor leaves its terminal. */
export function withoutStaleHistory(state: State): State {
  if (!state.history) return state;
  const subject = shownTerminal(state);
  return subject && keyOf(subject) === state.history.key ? state : following(state);
}
