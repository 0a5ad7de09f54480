// The help's list of keys, in the fullest form that fits.
import { type ActionName, actionNames, keyTable } from '../../../core/config/key-table.js';
import { type Keymap, QUIT_KEY } from '../../../core/config/keymap.js';
import type { Area } from '../../components/area.js';
import { ACCENT, WARNING } from '../../components/palette.js';
import { bold, fit, type Span, span, widthOf } from '../../components/spans.js';
import { statusMarks } from '../../lists/marks.js';
import { viewNames } from '../../state/model.js';

/** By the first action under each, in the order of the key table. */
const headings: Partial<Record<ActionName, string>> = {
  attach: 'Terminals',
  worktree: 'Worktrees',
  mark: 'Marking and finding',
  watch: 'The preview',
  down: 'Moving around',
};

/** On a small screen related actions share a line, so that all of the help fits in 80×24. */
const groups: [actions: ActionName[], help: string][] = [
  [['check', 'fix'], 'check, ask the agent to fix'],
  [['discard', 'undiscard'], 'discard, bring back'],
  [['previousTab', 'nextTab'], "the preview's tabs"],
  [['scrollUp', 'scrollDown'], 'scroll the preview'],
  [['down', 'up'], 'down, up'],
  [['first', 'last'], 'first row, last row'],
  [['fold', 'unfold'], 'fold, unfold'],
  [viewNames, 'the views'],
];

const legend = [
  ...(['blocked', 'error', 'done', 'working', 'idle'] as const).flatMap((status) => [
    span(`${statusMarks[status].symbol} `, statusMarks[status].style),
    span(`${status === 'error' ? 'failed' : status}  `),
  ]),
  span('± ', { color: WARNING }),
  span('uncommitted  ↳ worktree'),
];

type Entry = { keys: string; help: string } | { heading: string };

/** None for an action without a key, which is listed in the command palette. */
function entriesOf(
  action: ActionName,
  keys: readonly (string | undefined)[],
  help = keyTable[action].help,
): Entry[] {
  const all = new Set([...keys, ...(action === 'quit' ? [QUIT_KEY] : [])]);
  return all.size > 0 ? [{ keys: [...all].join(' '), help }] : [];
}

const withHeadings = (keymap: Keymap): Entry[] =>
  actionNames.flatMap((action) => {
    const heading = headings[action];
    return [...(heading ? [{ heading }] : []), ...entriesOf(action, keymap[action])];
  });

const grouped = (keymap: Keymap): Entry[] =>
  actionNames.flatMap((action) => {
    const [actions, help] = groups.find(
      ([members]) => members.includes(action) && members.every((one) => keymap[one].length > 0),
    ) ?? [[action]];
    const keys = actions.flatMap((one) => keymap[one].slice(0, 1));
    return actions[0] === action ? entriesOf(action, keys, help) : [];
  });

function column(entries: readonly Entry[]): Span[][] {
  const keysWidth = Math.max(...entries.map((entry) => ('keys' in entry ? widthOf([span(entry.keys)]) : 0)));
  return entries.flatMap((entry, index) =>
    'keys' in entry
      ? [[...fit([span(entry.keys, { color: ACCENT, bold: true })], keysWidth + 2), span(entry.help)]]
      : [...(index > 0 ? [[]] : []), [bold(entry.heading)]],
  );
}

const widest = (lines: Span[][]) => Math.max(...lines.map(widthOf));

function twoColumns(entries: readonly Entry[], split: number, gap: number): Span[][] {
  const [left, right] = [column(entries.slice(0, split)), column(entries.slice(split))];
  const leftWidth = widest(left) + gap;
  return Array.from({ length: Math.max(left.length, right.length) }, (_, row) => [
    ...fit(left[row] ?? [], leftWidth),
    ...(right[row] ?? []),
  ]);
}

export function keyList(keymap: Keymap, { width, height }: Area): Span[][] {
  const [full, short] = [withHeadings(keymap), grouped(keymap)];
  const middle = full.findIndex((entry) => 'heading' in entry && entry.heading === headings.watch);
  const roomy = [...twoColumns(full, middle, 4), [], legend];
  if (widest(roomy) <= width && roomy.length <= height) return roomy;
  const compact = twoColumns(short, Math.ceil(short.length / 2), 2);
  const lines = widest(compact) <= width ? compact : column(full);
  return [...lines, ...(lines.length + 1 === height ? [] : [[]]), legend];
}
