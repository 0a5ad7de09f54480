// Adds windows and panes to a session, in as few command lists as tmux's limits allow.
import { defaultSize } from '../config/size.js';
import type { Tmux } from './gateway.js';
import { resizeWindow } from './sizes.js';
import { type Created, createdRows, markPane, named, type PaneSpec, startIn, windowRows } from './spawn.js';
import { type Command, equal, script, toArgv, when } from './syntax.js';

/** Commands that must be sent in the same list. */
export type Step = readonly Command[];

// tmux accepts 16 KB in one message, and newer versions at most 1,000 arguments.
const LIST_BYTES = 16_000;
const LIST_ARGUMENTS = 990;

export function packIntoLists(steps: readonly Step[]): Command[][] {
  const lists: Command[][] = [];
  let [bytes, count] = [Infinity, 0];
  for (const step of steps) {
    const argv = [...toArgv(step), ';'];
    const size = Buffer.byteLength(argv.join(' ')) + 1;
    if (bytes + size > LIST_BYTES || count + argv.length > LIST_ARGUMENTS) {
      lists.push([]);
      [bytes, count] = [0, 0];
    }
    lists.at(-1)?.push(...step);
    bytes += size;
    count += argv.length;
  }
  return lists;
}

/** Stops at the first failure. Always returns the panes that were created, in order. */
export async function makePanes(
  tmux: Tmux,
  steps: readonly Step[],
): Promise<{ created: Created[]; error: string | null }> {
  const created: Created[] = [];
  for (const list of packIntoLists(steps)) {
    const { outcome, stdout, stderr } = await tmux.request(list);
    created.push(...createdRows.parse(stdout));
    if (outcome !== 'done') return { created, error: stderr || 'tmux gave no reason' };
  }
  return { created, error: null };
}

/** Runs every command even if some fail, and returns tmux's error messages. */
export async function tryEach(tmux: Tmux, commands: readonly Command[]): Promise<string[]> {
  const errors: string[] = [];
  // Wrap each command in `if`, because an error aborts only the body that contains it.
  for (const list of packIntoLists(commands.map((command) => [when('1', [command])]))) {
    const { outcome, stderr } = await tmux.request(list, { repeatable: true });
    if (outcome !== 'done') errors.push(...stderr.split('\n'));
  }
  return errors;
}

export async function listWindows(tmux: Tmux, sessionId: string) {
  return windowRows.parse(
    await tmux.run([['list-windows', '-t', sessionId, '-F', windowRows.format]], { repeatable: true }),
  );
}

/** The running server's version, or that of the installed tmux if no server is running. */
export async function serverVersion(tmux: Tmux): Promise<string> {
  const { stdout } = await tmux.request([['display', '-p', '#{version}']], { repeatable: true });
  return stdout.trim() || (await tmux.checkedVersion()).replace('tmux ', '');
}

/** Describes the difference if the server runs another version than the installed tmux, as after an upgrade. */
export async function versionDifference(tmux: Tmux): Promise<string | null> {
  const [server, program] = await Promise.all([serverVersion(tmux), tmux.checkedVersion()]);
  return program === `tmux ${server}`
    ? null
    : `The server runs tmux ${server}, but ${tmux.program} is ${program}`;
}

/** Targets a window by index, because its id is not known within the list that creates it. */
export const windowAt = (sessionId: string, index: number) => `${sessionId}:${index}`;

export function newWindow(window: string, name: string | undefined, pane: PaneSpec): Step {
  return [
    ['new-window', '-dP', '-F', createdRows.format, '-t', window, ...named(name), ...startIn(pane)],
    ...markPane(window, pane),
  ];
}

export const moveWindow = (from: string, to: string): Step => [['move-window', '-d', '-s', from, '-t', to]];

/** Splits the pane given in `beside`, or else the window's active pane. The new pane becomes active. */
export function split(window: string, pane: PaneSpec, beside?: { paneId: string; before: boolean }): Step {
  const placement = [...(beside?.before ? ['-b'] : []), '-t', beside?.paneId ?? window];
  return [
    ['split-window', '-P', '-F', createdRows.format, ...placement, ...startIn(pane)],
    ...markPane(window, pane),
  ];
}

/** How many tiled panes fit in a window as small as 80x24. */
const PANES_THAT_FIT = 12;

/** Enlarges a new window that is too small for its panes. The first client to show it resizes it again. */
export function resizeToFit(window: string, panes: number): Step[] {
  if (panes <= PANES_THAT_FIT) return [];
  const side = Math.ceil(Math.sqrt(panes));
  const { columns, rows } = defaultSize;
  return [resizeWindow(window, { columns: Math.max(columns, side * 20), rows: Math.max(rows, side * 6) })];
}

/** `layout` must have passed `checkLayout`. */
export const selectLayout = (window: string, layout: string): Command => [
  'select-layout',
  '-t',
  window,
  '--',
  layout,
];
export const selectWindow = (window: string): Command => ['select-window', '-t', window];
export const selectPane = (pane: string): Command => ['select-pane', '-t', pane];

/** Selects a window and a pane by their tmux indexes. */
export function selectAt(sessionId: string, { window, pane }: { window?: number; pane?: number }): Command[] {
  return [
    ...(window === undefined ? [] : [selectWindow(windowAt(sessionId, window))]),
    ...(pane === undefined ? [] : [selectPane(`${sessionId}:.${pane}`)]),
  ];
}

/**
 * Reapplies the layout on the first resize. A main pane's size is in cells, so it is right only at a client's
 * size.
 */
export function reapplyLayoutOnResize(windowId: string, layout: string, panes: number): Command {
  const hook = 'window-resized';
  const body = [
    ['set-hook', '-wu', '-t', windowId, hook],
    [
      'if',
      '-F',
      '-t',
      windowId,
      equal('#{window_panes}', String(panes)),
      script([selectLayout(windowId, layout)]),
    ],
  ];
  // Use -q, because this hook exists only in tmux 3.3 and later.
  return ['set', '-wq', '-t', windowId, hook, script(body)];
}

type Values = Readonly<Record<string, string>>;

export const setWindowOptions = (window: string, options: Values): Command[] =>
  Object.entries(options).map(([name, value]) => ['set', '-w', '-t', window, '--', name, value]);

export const setSessionOptions = (sessionId: string, options: Values): Command[] =>
  Object.entries(options).map(([name, value]) => ['set', '-t', sessionId, '--', name, value]);
