import { type Frame, type Line, lineAt, parseLines, textOf } from './frame.js';
import type { AgentRules, InputBoxRules, Matcher, RegionName } from './rules.js';

export type Regions = Partial<Record<RegionName, Line[]>>;

const compile = (pattern: string) => new RegExp(pattern, 'gmu');

function linesMatching(pattern: string, screen: string): number[] {
  return [...screen.matchAll(compile(pattern))].map(({ index }) => lineAt(screen, index));
}

function findBox(rules: InputBoxRules, lines: Line[], cursor: Frame['cursor']) {
  const screen = textOf(lines);
  const top = linesMatching(rules.top, screen).at(-1);
  if (top === undefined || (rules.needs_cursor && (!cursor.visible || cursor.y < top))) return null;
  const bottom = linesMatching(rules.bottom, screen).find((line) => line > top);
  return bottom === undefined ? null : { top, bottom };
}

function isPlaceholder({ placeholder }: InputBoxRules, box: Line[], draft: string): boolean {
  if (placeholder && new RegExp(`^(?:${placeholder})$`, 'u').test(draft.replace(/\s+/g, ' '))) return true;
  const faint = box.map((line) => line.faint).join('');
  // An agent that draws its own cursor draws it over the first character, which is then not faint.
  const afterCursor = draft.replace(/^.|\s/gu, '');
  return afterCursor !== '' && faint.replace(/\s/g, '').endsWith(afterCursor);
}

function draftIn(rules: InputBoxRules, box: Line[]): string {
  const margin = compile(rules.margin ?? '^');
  const draft = box
    .map(({ text }) => text.replace(margin, '').trimEnd())
    .join('\n')
    .trim();
  return isPlaceholder(rules, box, draft) ? '' : draft;
}

export function regionsOf({ input_box: inputBox }: AgentRules, frame: Frame): Regions {
  const screen = parseLines(frame.screen);
  const title = parseLines(frame.title);
  const borders = inputBox && findBox(inputBox, screen, frame.cursor);
  if (!borders) return { title, screen, dialog: screen };
  const box = screen.slice(borders.top + 1, borders.bottom);
  return {
    title,
    screen,
    above: screen.slice(0, borders.top),
    box,
    draft: parseLines(draftIn(inputBox, box)),
    below: screen.slice(borders.bottom + 1),
  };
}

function linesToSearch({ region, from, lines }: Matcher, regions: Regions): Line[] | undefined {
  const nonBlank = regions[region]?.filter(({ text }) => text !== '');
  if (!nonBlank) return undefined;
  const start = from === undefined ? 0 : linesMatching(from, textOf(nonBlank)).at(-1);
  return start === undefined ? undefined : nonBlank.slice(start).slice(-(lines ?? Infinity));
}

/** The text of the matching lines, or null. */
export function findMatch(matcher: Matcher, regions: Regions): string | null {
  const lines = linesToSearch(matcher, regions);
  if (!lines) return null;
  const searched = matcher.styled ? lines.map(({ styled }) => styled).join('\n') : textOf(lines);
  const found = compile(matcher.match).exec(searched);
  if (!found) return null;
  const last = lineAt(searched, found.index + found[0].length);
  return textOf(lines.slice(lineAt(searched, found.index), last + 1));
}
