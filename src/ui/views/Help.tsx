import { type ActionName, actionNames, keyTable } from '../../core/config/key-table.js';
import { type Keymap, QUIT_KEY } from '../../core/config/keymap.js';
import { type Area, inside } from '../components/area.js';
import { ACCENT, WARNING } from '../components/palette.js';
import { Panel } from '../components/Panel.js';
import { bold, fit, type Span, span, widthOf } from '../components/spans.js';
import { statusMarks } from './marks.js';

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

export function Help({ keymap, scroll, ...area }: { keymap: Keymap; scroll: number } & Area) {
  const { width, height } = inside(area);
  const firstMove = actionNames.indexOf('down');
  const [commands, navigation] = [
    column(actionNames.slice(0, firstMove), keymap),
    column(actionNames.slice(firstMove), keymap),
  ];
  const leftWidth = widest(commands) + 2;
  const sideBySide = Array.from({ length: Math.max(commands.length, navigation.length) }, (_, row) => [
    ...fit(commands[row] ?? [], leftWidth),
    ...(navigation[row] ?? []),
  ]);
  const lines = [
    ...(leftWidth + widest(navigation) <= width ? sideBySide : [...commands, ...navigation]),
    [],
    legend,
  ];
  return (
    <Panel
      {...area}
      title={[bold(' Help ')]}
      lines={lines.slice(Math.min(scroll, Math.max(0, lines.length - height)))}
    />
  );
}
