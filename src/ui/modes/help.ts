import { type ActionName, actionNames, keyTable } from '../../core/config/key-table.js';
import { type Keymap, QUIT_KEY } from '../../core/config/keymap.js';
import { inside } from '../components/area.js';
import { ACCENT, WARNING } from '../components/palette.js';
import { bold, dim, fit, type Span, span, widthOf } from '../components/spans.js';
import { actionOf, keyFor } from '../state/keys.js';
import { bodyOf } from '../state/layout.js';
import { browsing, step, viewNames } from '../state/model.js';
import { isCharacter, withStray } from '../state/typing.js';
import { statusMarks } from '../lists/marks.js';
import type { ModeDefinition } from './definition.js';
import { scroll } from './parts/question.js';

declare module '../state/model.js' {
  interface Modes {
    help: { scroll: number };
  }
}

const KEYS_WIDTH = 6;

/** Related actions share a line, so that all of the help fits on a screen of 80×24. */
const groups: [actions: ActionName[], help: string][] = [
  [['check', 'fix'], 'check, ask the agent to fix'],
  [['discard', 'undiscard'], 'discard, bring back'],
  [['previousTab', 'nextTab'], "the preview's tabs"],
  [['scrollUp', 'scrollDown'], 'scroll the preview'],
  [['down', 'up'], 'down, up'],
  [['pageDown', 'pageUp'], 'half a page down, up'],
  [['first', 'last'], 'first row, last row'],
  [['fold', 'unfold'], 'fold, unfold'],
  [viewNames, 'the views'],
];

/** None for an action without a key, which is listed in the command palette. */
function linesFor(action: ActionName, keymap: Keymap): Span[][] {
  const group = groups.find(
    ([actions]) => actions.includes(action) && actions.every((one) => keymap[one].length > 0),
  );
  if (group && group[0][0] !== action) return [];
  const keys = group?.[0].map((one) => keymap[one][0]) ?? [
    ...new Set([...keymap[action], ...(action === 'quit' ? [QUIT_KEY] : [])]),
  ];
  if (keys.length === 0) return [];
  const label = span(keys.join(' ').padEnd(KEYS_WIDTH), { color: ACCENT, bold: true });
  return [[label, span(`  ${group?.[1] ?? keyTable[action].help}`)]];
}

const legend = [
  ...(['blocked', 'error', 'done', 'working', 'idle'] as const).flatMap((status) => [
    span(`${statusMarks[status].symbol} `, statusMarks[status].style),
    span(`${status === 'error' ? 'failed' : status}  `),
  ]),
  span('± ', { color: WARNING }),
  span('uncommitted  ↳ worktree'),
];

const widest = (lines: Span[][]) => Math.max(...lines.map(widthOf));

function helpLines(keymap: Keymap, width: number): Span[][] {
  const all = actionNames.flatMap((action) => linesFor(action, keymap));
  const half = Math.ceil(all.length / 2);
  const [left, right] = [all.slice(0, half), all.slice(half)];
  const leftWidth = widest(left) + 2;
  const sideBySide = Array.from({ length: Math.max(left.length, right.length) }, (_, row) => [
    ...fit(left[row] ?? [], leftWidth),
    ...(right[row] ?? []),
  ]);
  return [...(leftWidth + widest(right) <= width ? sideBySide : all), [], legend];
}

export const help: ModeDefinition<'help'> = {
  guard: 'none',
  press(state, mode, key) {
    const action = actionOf(state, key.name);
    const isStray = isCharacter(key) && action !== 'help' && action !== 'quit';
    const typing = isStray ? withStray(state.typing, key, true) : state.typing;
    const { width, height } = inside(bodyOf(state, 1));
    const shown = { ...mode, scroll: Math.min(mode.scroll, helpLines(state.keymap, width).length - height) };
    return scroll(state, shown, action ?? key.name) ?? step({ ...browsing(state), typing });
  },
  body({ keymap }, mode, area) {
    const { width, height } = inside(area);
    const lines = helpLines(keymap, width);
    const first = Math.min(mode.scroll, Math.max(0, lines.length - height));
    const more = lines.length - first > height ? '(more below) ' : '';
    return [{ title: [bold(` Help ${more}`)], lines: lines.slice(first) }];
  },
  footer: (state) => [
    [dim(` ${keyFor(state, 'down')} ${keyFor(state, 'up')} scroll · any other key goes back`)],
  ],
};
