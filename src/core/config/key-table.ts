// The TUI's actions and their default keys. They are in the core so that `config set` can validate them.

const row = (keys: string, help: string) => ({ keys: keys.split(' ').filter(Boolean), help });

/** One row for each view, in the order of the tabs. */
export const viewKeys = {
  terminals: row('1', 'Terminals view'),
  leases: row('2', 'Leases view'),
  inbox: row('3', 'Inbox view'),
  log: row('4', 'Log view'),
  worktrees: row('5', 'Worktrees view'),
};

/** In the order of the help screen. An action's first key is the one that the footer and messages show. */
export const keyTable = {
  attach: row('enter', 'attach, or reopen'),
  open: row('o', 'open a directory'),
  send: row('s', 'send text'),
  type: row('i', 'type into it, until ctrl+]'),
  answer: row('a', 'answer a dialog or approval'),
  take: row('t', 'take, or give back'),
  handoff: row('H', 'hand your lease to an agent'),
  kill: row('d', 'kill (asks first)'),
  dismiss: row('x', 'dismiss from the Inbox'),
  next: row('tab', 'next that needs you'),
  launch: row('n', 'new terminal'),
  restart: row('r', 'restart an exited program'),
  rename: row('R', 'rename'),
  worktree: row('w', 'new worktree'),
  diff: row('D', 'review the diff'),
  check: row('C', "run the project's check"),
  fix: row('f', 'ask the agent to fix a failed check or landing'),
  land: row('L', 'land a worktree (asks first)'),
  discard: row('X', 'discard a worktree (asks first)'),
  undiscard: row('U', 'bring back a discarded worktree'),
  mark: row('space', 'mark, to send or kill many'),
  filter: row('/', 'filter'),
  search: row('ctrl+f', 'search all output'),
  palette: row(':', 'command palette'),
  prune: row('', 'remove stopped workspaces and exited terminals'),
  restoreAll: row('', 'reopen what was open when tmux stopped'),
  watch: row('v', 'watch full-screen'),
  previousTab: row('[', "the preview's previous tab"),
  nextTab: row(']', "the preview's next tab"),
  enlarge: row('z', 'enlarge the preview'),
  scrollUp: row('K', 'scroll the preview up'),
  scrollDown: row('J', 'scroll the preview down'),
  follow: row('F', 'follow the terminal again'),
  copy: row('y', 'copy what the preview shows'),
  down: row('j down', 'down'),
  up: row('k up', 'up'),
  pageDown: row('ctrl+d pagedown', 'half a page down'),
  pageUp: row('ctrl+u pageup', 'half a page up'),
  first: row('g home', 'first row'),
  last: row('G end', 'last row'),
  fold: row('h left', 'fold'),
  unfold: row('l right', 'unfold'),
  ...viewKeys,
  back: row('esc', 'back'),
  quit: row('q', 'quit; tmux stays up'),
  help: row('?', 'help'),
};

export type ActionName = keyof typeof keyTable;
export const actionNames = Object.keys(keyTable) as ActionName[];
