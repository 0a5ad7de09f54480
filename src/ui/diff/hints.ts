// The viewer's footer and help.
import type { ActionName } from '../../core/config/key-table.js';
import { type Area, inside } from '../components/area.js';
import { ACCENT } from '../components/palette.js';
import { bold, fit, type Span, span, widthOf } from '../components/spans.js';
import type { PanelContent } from '../modes/definition.js';
import { keyFor } from '../state/keys.js';
import type { State } from '../state/model.js';
import { commands } from './commands.js';
import type { Viewer } from './viewer.js';

const KEYS_WIDTH = 16;
const keySpan = (keys: string) => span(keys, { color: ACCENT, bold: true });
const hintOf = (key: string, label: string) => [keySpan(` ${key} `), span(`${label} `)];

export function viewerHints(state: State, viewer: Viewer): Span[] {
  const { diff, busy } = viewer;
  const ending = [hintOf('esc', 'back'), hintOf(keyFor(state, 'help'), 'help')].flat();
  if (busy || !diff) return [span(` ${busy}… `), ...ending];
  const hints = commands.flatMap(({ keys: [key = ''], hint }) => {
    const label = hint?.(viewer, diff);
    return label ? [hintOf(key, label)] : [];
  });
  while (hints.length > 0 && widthOf([...hints.flat(), ...ending]) > state.size.columns) hints.pop();
  return [...hints.flat(), ...ending];
}

export function helpPanel(state: State, area: Area): PanelContent {
  const pair = (a: ActionName, b: ActionName, help: string) => ({
    keys: [keyFor(state, a), keyFor(state, b)],
    help,
  });
  const entries = [
    ...commands,
    pair('down', 'up', 'down and up'),
    pair('pageDown', 'pageUp', 'half a page down and up'),
    pair('first', 'last', 'the start and the end'),
    pair('back', 'quit', 'back to the list; unsent comments are kept'),
  ];
  const isCut = entries.length > inside(area).height;
  return {
    title: [bold(' Keys of the diff ')],
    lines: entries.map(({ keys, help }) => [...fit([keySpan(keys.join(' '))], KEYS_WIDTH), span(help)]),
    note: isCut ? ' a taller window shows more ' : '',
  };
}
