// An agent's conversation, opened at a match of the search.
import type { Result } from '../../core/operations/table.js';
import { type Area, inside } from '../components/area.js';
import { ACCENT, AGENT } from '../components/palette.js';
import { reflow } from '../components/reflow.js';
import { bold, dim, type Span, span } from '../components/spans.js';
import { onHost } from '../state/hosts.js';
import { WHEEL_LINES } from '../state/key.js';
import { actionOf, keyFor } from '../state/keys.js';
import { bodyOf } from '../state/layout.js';
import { locate, type Match } from '../state/locate.js';
import { browsing, type ModeOf, type State, type Step, step } from '../state/model.js';
import { ignoreKey } from '../state/strays.js';
import type { ModeDefinition } from './definition.js';
import { highlighted } from './parts/matches.js';

type Messages = NonNullable<Result<'answer'>['messages']>;

declare module '../state/model.js' {
  interface Modes {
    /** `moved` is how many rows you have scrolled down from the match. */
    transcript: { match: Match; messages: Messages; moved: number };
  }
}

type Reading = ModeOf<'transcript'>;

/** Wrapping more lines than this on each side of the match would delay the frame. */
const REACH = 500;

function linesOf({ match, messages }: Reading): Span[][] {
  const texts = messages.map(({ text }) => text);
  const found = locate(match, texts, match.linesFromEnd);
  return messages.flatMap(({ role, text }, index) => {
    let offset = 0;
    const lines = text.split('\n').map((line) => {
      const from = offset;
      offset += line.length + 1;
      const hasMatch = found?.index === index && found.start >= from && found.start < offset;
      return hasMatch
        ? highlighted({ line, start: found.start - from, end: found.end - from })
        : [span(line)];
    });
    return [[span(role, { bold: true, color: role === 'user' ? ACCENT : AGENT })], ...lines, []];
  });
}

const matchIn = (lines: Span[][]) => lines.findIndex((line) => line.some(({ style }) => style.inverse));

const laidOut = new WeakMap<Messages, { width: number; rows: Span[][] }>();

function rowsOf(mode: Reading, width: number): Span[][] {
  const cached = laidOut.get(mode.messages);
  if (cached?.width === width) return cached.rows;
  const lines = linesOf(mode);
  const middle = matchIn(lines) < 0 ? lines.length : matchIn(lines);
  const cut = (isCut: boolean) => (isCut ? [[dim('… To read all of it, run: lmx answer TARGET --all')]] : []);
  const near = lines.slice(Math.max(0, middle - REACH), middle + REACH);
  const rows = reflow(
    [...cut(middle > REACH), ...near, ...cut(middle + REACH < lines.length)],
    width,
    Infinity,
  );
  laidOut.set(mode.messages, { width, rows });
  return rows;
}

function viewOf(mode: Reading, area: Area) {
  const { width, height } = inside(area);
  const rows = rowsOf(mode, width);
  const clamp = (top: number) => Math.max(0, Math.min(top, rows.length - height));
  const start = clamp(matchIn(rows) < 0 ? rows.length : matchIn(rows) - Math.floor(height / 3));
  return { rows, height, start, top: clamp(start + mode.moved) };
}

function scrollBy(state: State, mode: Reading, rows: number): Step {
  const { start, top } = viewOf({ ...mode, moved: mode.moved + rows }, bodyOf(state, 1));
  return step({ ...state, mode: { ...mode, moved: top - start } });
}

export const transcript: ModeDefinition<'transcript'> = {
  guard: 'commands',
  press(state, mode, key) {
    const action = actionOf(state, key.name) ?? '';
    if (action === 'quit') return step(browsing(state));
    const page = Math.floor(state.size.rows / 2);
    const steps: Record<string, number | undefined> = {
      down: 1,
      up: -1,
      pageDown: page,
      pageUp: -page,
      first: -Infinity,
      last: Infinity,
    };
    const rows = steps[action];
    return rows ? scrollBy(state, mode, rows) : ignoreKey(state, key);
  },
  mouse: (state, mode, { action }) =>
    scrollBy(state, mode, { click: 0, 'wheel-up': -WHEEL_LINES, 'wheel-down': WHEEL_LINES }[action]),
  body(_, mode, area) {
    const { rows, height, top } = viewOf(mode, area);
    const lines = rows.slice(top, top + height);
    return [
      {
        title: [bold(` ${onHost(mode.match.host, mode.match.terminal)} · transcript `)],
        lines,
        note: rows.length > height ? ` ${top + 1}-${top + lines.length} of ${rows.length} ` : '',
      },
    ];
  },
  footer: (state) => [
    [dim(` ${keyFor(state, 'down')} ${keyFor(state, 'up')} scroll · esc goes to its terminal`)],
  ],
};
