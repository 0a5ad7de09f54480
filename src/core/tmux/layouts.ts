// Validates layouts for select-layout. An unknown name crashes tmux 3.3a, and some malformed strings crash
// every version.
import { didYouMean } from '../format/suggest.js';
import { isAtLeast } from './availability.js';

export interface Problem {
  /** The rest of a sentence that starts with the value's name: "layout ...". */
  problem: string;
  hint: string;
}

const commonNames = ['even-horizontal', 'even-vertical', 'main-horizontal', 'main-vertical', 'tiled'];
const mirroredNames = ['main-horizontal-mirrored', 'main-vertical-mirrored'];

/** The longest layout string that tmux prints, and its maximum window width or height. */
const MAX_LENGTH = 8196;
const MAX_SIDE = 10_000;

const COPY_HINT = "Copy it again from: tmux display -p '#{window_layout}'. ";

/** Expands an unambiguous prefix. Common names win, so that `main-v` means the same on every tmux version. */
function fullName(given: string): string | undefined {
  const matches = (names: string[]) => names.filter((name) => name.startsWith(given));
  const common = matches(commonNames);
  const found = common.length > 0 ? common : matches(mirroredNames);
  return found.length === 1 ? found[0] : undefined;
}

export const dependsOnVersion = (layout: string) => mirroredNames.includes(fullName(layout) ?? '');

export function checksumOf(body: string): string {
  let sum = 0;
  for (const byte of Buffer.from(body)) sum = (((sum >> 1) | ((sum & 1) << 15)) + byte) & 0xffff;
  return sum.toString(16).padStart(4, '0');
}

interface Cell {
  width: number;
  height: number;
  x: number;
  y: number;
  /** The number in its pane's id. */
  pane?: string;
  /** The dimension that is divided among its children. */
  divides?: 'width' | 'height';
  children: Cell[];
}

/** Parses `WxH,X,Y[,ID]`, then any children: side by side in braces, or stacked in brackets. */
function parseCells(body: string): Cell | null {
  let rest = body;
  const take = (pattern: RegExp) => {
    const match = pattern.exec(rest);
    rest = rest.slice(match?.[0].length ?? 0);
    return match;
  };
  function parseCell(): Cell | null {
    const size = take(/^(\d+)x(\d+),(-?\d+),(-?\d+)(?:,(\d+)(?![\dx]))?/);
    if (!size) return null;
    const [width = 0, height = 0, x = 0, y = 0] = size.slice(1, 5).map(Number);
    const cell: Cell = { width, height, x, y, pane: size[5], children: [] };
    const opening = take(/^[{[]/)?.[0];
    if (!opening) return cell;
    do {
      const child = parseCell();
      if (!child) return null;
      cell.children.push(child);
    } while (take(/^,/));
    const isClosed = take(opening === '{' ? /^\}/ : /^\]/);
    return isClosed && { ...cell, divides: opening === '{' ? 'width' : 'height' };
  }
  const root = parseCell();
  return rest === '' ? root : null;
}

/** The cell, resized to fit its children and the borders between them. */
function measured(cell: Cell): Cell {
  const { divides, children } = cell;
  const [first] = children;
  if (!divides || !first) return cell;
  const total = children.reduce((sum, child) => sum + child[divides] + 1, -1);
  return { ...cell, width: first.width, height: first.height, [divides]: total };
}

function problemWithCell(cell: Cell): string | undefined {
  const { width, height, divides, children } = cell;
  if ([width, height].some((side) => side < 1 || side > MAX_SIDE))
    return `has the size ${width}x${height}, and a side must be from 1 to ${MAX_SIDE}`;
  if (cell.x < 0 || cell.y < 0) return 'has a part outside the window';
  if (!divides) return undefined;
  if (children.length < 2) return 'has a split with only one part';
  const shared = divides === 'width' ? 'height' : 'width';
  if (measured(cell)[divides] !== cell[divides] || children.some((child) => child[shared] !== cell[shared]))
    return `has parts that do not add up to ${width}x${height}`;
  return children.map(problemWithCell).find(Boolean);
}

function printCell({ width, height, x, y, pane, divides, children }: Cell): string {
  const head = `${width}x${height},${x},${y}`;
  if (!divides) return pane === undefined ? head : `${head},${pane}`;
  const parts = children.map(printCell).join(',');
  return divides === 'width' ? `${head}{${parts}}` : `${head}[${parts}]`;
}

const panesIn = ({ pane, children }: Cell): string[] =>
  pane === undefined ? children.flatMap(panesIn) : [`%${pane}`];

/** Keeps the children that span the cell and follow one another. A floating pane does neither. */
function tiledPart(cell: Cell): Cell {
  const { divides } = cell;
  if (!divides) return cell;
  const [along, across, shared] =
    divides === 'width' ? (['x', 'y', 'height'] as const) : (['y', 'x', 'width'] as const);
  const children: Cell[] = [];
  let next = cell[along];
  for (const child of cell.children) {
    if (child[along] !== next || child[across] !== cell[across] || child[shared] !== cell[shared]) continue;
    children.push(tiledPart(child));
    next += child[divides] + 1;
  }
  const [first, second] = children;
  return first && !second ? first : { ...cell, children };
}

/** Where tmux 3.7 repeats the floating panes, at the end of a layout string. */
const floatingList = /<.*>$/;

/**
 * Separates a window's layout into one that tmux can apply, and the ids of its floating panes. They are found
 * by their position, because tmux does not mark them while the window is zoomed.
 */
export function splitFloating(layout: string): { tiled: string; floating: string[] } {
  const root = parseCells(layout.slice(layout.indexOf(',') + 1).replace(floatingList, ''));
  const tiled = root && tiledPart(root);
  if (!root || !tiled || tiled.width !== root.width || tiled.height !== root.height || problemWithCell(tiled))
    return { tiled: 'tiled', floating: [] };
  const body = printCell(tiled);
  const tiledPanes = panesIn(tiled);
  const floating = panesIn(root).filter((pane) => !tiledPanes.includes(pane));
  return { tiled: `${checksumOf(body)},${body}`, floating };
}

function problemWithString(layout: string): Problem | undefined {
  if (floatingList.test(layout))
    return { problem: 'has floating panes, which tmux cannot apply', hint: `Close them. ${COPY_HINT}` };
  const [, checksum, body = ''] = /^(?:([0-9a-f]{4}),)?(.*)$/is.exec(layout) ?? [];
  const root = layout.length <= MAX_LENGTH ? parseCells(body) : null;
  // tmux corrects the outermost size itself, because old versions printed it wrongly.
  const problem = root ? problemWithCell(measured(root)) : 'is not a complete layout string';
  if (problem) return { problem, hint: COPY_HINT };
  const expected = checksumOf(body);
  if (checksum?.toLowerCase() === expected) return undefined;
  return {
    problem: checksum ? 'has the wrong checksum' : 'has no checksum',
    hint: `If you edited it, start it with "${expected},". `,
  };
}

/**
 * Returns the layout to pass to tmux, or why it is invalid. `version` is needed only if
 * `dependsOnVersion(layout)`.
 */
export function checkLayout(layout: string, version: string | undefined): string | Problem {
  if (/\dx\d|^[0-9a-f]{4},/i.test(layout)) return problemWithString(layout) ?? layout;
  const hasMirrored = version !== undefined && isAtLeast(version, 3, 5);
  const name = fullName(layout);
  if (name === undefined) {
    const suggestion = didYouMean(layout, [...commonNames, ...mirroredNames]);
    const isAmbiguous = commonNames.some((one) => one.startsWith(layout));
    return {
      problem: isAmbiguous ? 'is the start of several layout names' : 'is not a tmux layout',
      hint: suggestion || `The names are: ${commonNames.join(', ')}. `,
    };
  }
  if (hasMirrored || commonNames.includes(name)) return name;
  return {
    problem: `needs tmux 3.5 or later, and this is ${version ?? 'an unknown version'}`,
    hint: `Use ${name.replace('-mirrored', '')}, or upgrade tmux. `,
  };
}
