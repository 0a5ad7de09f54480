import { type ActionName, actionNames, keyTable } from '../../core/config/key-table.js';
import { type Keymap, QUIT_KEY } from '../../core/config/keymap.js';
import { inside } from '../components/area.js';
import { ACCENT, WARNING } from '../components/palette.js';
import { bold, dim, fit, type Span, span, widthOf } from '../components/spans.js';
import { actionOf, keyFor } from '../state/keys.js';
import { browsing, step } from '../state/model.js';
import { isCharacter, withStray } from '../state/typing.js';
import { statusMarks } from '../lists/marks.js';
import type { ModeDefinition } from './definition.js';
import { scroll } from './parts/question.js';

declare module '../state/model.js' {
  interface Modes {
    help: { scroll: number };
  }
}

function column(actions: readonly ActionName[], keymap: Keymap): Span[][] {
  const group = actions.map((action) => ({
    keys: action === 'quit' ? [...new Set([...keymap.quit, QUIT_KEY])] : keymap[action],
    help: keyTable[action].help,
  }));
  const keysWidth = Math.max(...group.map(({ keys }) => keys.join(' ').length)) + 2;
  return group.map(({ keys, help }) => [
    ...fit([span(keys.join(' '), { color: ACCENT, bold: true })], keysWidth),
    span(help),
  ]);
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

export const help: ModeDefinition<'help'> = {
  guard: 'none',
  press(state, mode, key) {
    const action = actionOf(state, key.name);
    const isStray = isCharacter(key) && action !== 'help' && action !== 'quit';
    const typing = isStray ? withStray(state.typing, key, true) : state.typing;
    return scroll(state, mode, action ?? key.name) ?? step({ ...browsing(state), typing });
  },
  body({ keymap }, mode, area) {
    const { width, height } = inside(area);
    // An action without a key is listed in the command palette.
    const bound = actionNames.filter((action) => keymap[action].length > 0 || action === 'quit');
    const half = Math.ceil(bound.length / 2);
    const [left, right] = [column(bound.slice(0, half), keymap), column(bound.slice(half), keymap)];
    const leftWidth = widest(left) + 2;
    const sideBySide = Array.from({ length: Math.max(left.length, right.length) }, (_, row) => [
      ...fit(left[row] ?? [], leftWidth),
      ...(right[row] ?? []),
    ]);
    const lines = [...(leftWidth + widest(right) <= width ? sideBySide : [...left, ...right]), [], legend];
    const first = Math.min(mode.scroll, Math.max(0, lines.length - height));
    const more = lines.length - first > height ? '(more below) ' : '';
    return [{ title: [bold(` Help ${more}`)], lines: lines.slice(first) }];
  },
  footer: (state) => [
    [dim(` ${keyFor(state, 'down')} ${keyFor(state, 'up')} scroll · any other key goes back`)],
  ],
};
