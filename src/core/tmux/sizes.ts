// The size of a window that no client has shown yet. The first client to show it resizes it.
import { defaultSize, formatSize, type Size } from '../config/size.js';
import { both, type Command, equal, when } from './syntax.js';

const TMUX_DEFAULT = '80x24';

const flagsFor = ({ columns, rows }: Size) => ['-x', String(columns), '-y', String(rows)];

/** `resize-window` also fixes the size for good, which the second command undoes. */
export const resizeWindow = (window: string, size?: Size): Command[] => [
  ['resize-window', '-t', window, ...(size ? flagsFor(size) : ['-A'])],
  ['set', '-wu', '-t', window, 'window-size'],
];

export const newSessionFlags = flagsFor(defaultSize);

/** Follows `newSessionFlags`, which hide a `default-size` that the user has chosen. That one must win. */
export function preferUsersSize(session: string): Command[] {
  const ours = ['set', '-t', session, 'default-size', formatSize(defaultSize)];
  const isUnchosen = equal('#{default-size}', TMUX_DEFAULT);
  // tmux 3.2a ignores the flags, and takes the size of our client, which has no terminal.
  const enlarge = when(equal('#{window_width}', '80'), resizeWindow(session, defaultSize), [], session);
  return [
    ['set', '-u', '-t', session, 'default-size'],
    when(isUnchosen, [ours, enlarge], resizeWindow(session), session),
  ];
}

/** Gives the pane this size, if it is alone in a window that no client is showing. */
export function resizePane(pane: string, size: Size): Command {
  const isBorderless = equal('#{pane-border-status}', 'off');
  const withBorder = { ...size, rows: size.rows + 1 };
  const resize = when(isBorderless, resizeWindow(pane, size), resizeWindow(pane, withBorder), pane);
  return when(
    both(equal('#{window_panes}', '1'), equal('#{window_active_clients}', '0')),
    [resize],
    [],
    pane,
  );
}

/** A new window can be resized only after its program has started, which may have read the old size by then. */
export const startingAt = ({ columns, rows }: Size, argv: readonly string[]): string[] => [
  // This runs outside any sandbox, so it must not search a PATH that the workspace can write to.
  ...['/bin/sh', '-c', `command -p stty cols ${columns} rows ${rows} 2>/dev/null; exec "$@"`, 'sh'],
  ...argv,
];
