// How the search looks: the matches, and beside them the lines around the chosen one.
import { plural } from '../../../core/format/text.js';
import { type Area, inside } from '../../components/area.js';
import { ACCENT, WARNING } from '../../components/palette.js';
import { reflow } from '../../components/reflow.js';
import { bold, dim, endOf, fit, type Span, span, widthOf } from '../../components/spans.js';
import { onHost } from '../../state/hosts.js';
import type { Match } from '../../state/locate.js';
import { wrappedMessage } from '../../state/message-lines.js';
import type { ModeOf, State } from '../../state/model.js';
import type { PanelContent } from '../definition.js';
import { choicesPanel } from './choices.js';
import { promptLine } from './prompt-line.js';

type Searching = ModeOf<'search'>;

const SIDE_BY_SIDE_COLUMNS = 120;
const MAX_ADDRESS_WIDTH = 28;
const SOURCE_WIDTH = 'transcript  '.length;

const addressOf = ({ host, terminal }: Match) => onHost(host, terminal);

/** With `width`, the start of the line is cut so that the match is in view. */
export function highlighted(
  { line, start, end }: Pick<Match, 'line' | 'start' | 'end'>,
  width?: number,
): Span[] {
  const found = span(line.slice(start, end), { color: WARNING, inverse: true });
  const [before, after] = [line.slice(0, start), span(line.slice(end))];
  if (width === undefined) return [span(before), found, after];
  const room = Math.max(Math.floor(width / 4), width - widthOf([found, after]));
  return [span(endOf(before.trimStart(), room)), found, after];
}

function titleOf({ input, matches, pending, truncated }: Searching): string {
  if (!input) return 'Search';
  const count = `${matches.length} ${matches.length === 1 ? 'match' : 'matches'}`;
  if (pending.length > 0) return `Search · ${count} so far…`;
  return truncated ? `Search · the first ${count}` : `Search · ${count}`;
}

function whyEmpty({ input, pending, problems }: Searching): string {
  if (!input)
    return "Type to search every terminal's scrollback and every agent's transcript. Case matters only if you type a capital.";
  return pending.length > 0 || problems.length > 0 ? '' : 'Nothing matches.';
}

function contextPanel(match: Match, area: Area): PanelContent {
  const { before, after, source, role, linesFromEnd } = match;
  const around = (lines: string[]) => lines.map((line) => [dim(line)]);
  const lines = [...around(before), highlighted(match), ...around(after)];
  return {
    title: [bold(` ${addressOf(match)} `)],
    lines: reflow(lines, inside(area).width, Infinity),
    note: source === 'screen' ? ` ${plural(linesFromEnd, 'line')} back ` : ` ${role ?? source} `,
    width: area.width,
  };
}

export function searchPanels(_: State, mode: Searching, area: Area): PanelContent[] {
  const { matches, choice } = mode;
  const chosen = area.width >= SIDE_BY_SIDE_COLUMNS ? matches[choice] : undefined;
  const contextWidth = chosen ? Math.floor(area.width * 0.4) : 0;
  const addresses = [...new Set(matches.map(addressOf))].map((address) => widthOf([span(address)]));
  const addressWidth = Math.min(MAX_ADDRESS_WIDTH, Math.max(0, ...addresses));
  const list = choicesPanel(
    {
      title: titleOf(mode),
      items: matches,
      chosen: choice,
      empty: whyEmpty(mode),
      line: (match, width) => [
        ...fit([span(addressOf(match), { color: ACCENT })], addressWidth),
        ...fit([dim(`  ${match.source}`)], SOURCE_WIDTH + 2),
        ...highlighted(match, width - addressWidth - SOURCE_WIDTH - 2),
      ],
    },
    { ...area, width: area.width - contextWidth },
  );
  return chosen ? [list, contextPanel(chosen, { ...area, width: contextWidth })] : [list];
}

export function searchFooter(state: State, { editor, isRegex, input, problems }: Searching): Span[][] {
  const keys = [
    !input && state.lastSearch ? '↑ the last search' : '↑ ↓ choose',
    'enter jumps',
    'ctrl+o attaches there',
    `ctrl+r ${isRegex ? 'text' : 'regex'}`,
    'esc closes',
  ];
  return [
    ...(problems.length > 0 ? wrappedMessage(state, problems.join(' '), WARNING) : []),
    promptLine(isRegex ? 'Search by regex:' : 'Search:', editor, '', state.size.columns),
    [dim(` ${keys.join(' · ')}`)],
  ];
}
