// The tmux options that we own. A running server outlives an upgrade, so these are a stored format.

export const option = {
  // On the server.
  instance: '@lmx_instance',
  takeoverKey: '@lmx_takeover_key',
  savePending: '@lmx_save_pending',
  // On our sessions.
  workspaceKey: '@lmx_key',
  workspaceRoot: '@lmx_root',
  // On windows with a leased pane: the original border options.
  borderShown: '@lmx_border',
  borderStatusWas: '@lmx_border_status',
  borderFormatWas: '@lmx_border_format',
  // On panes.
  name: '@lmx_name',
  record: '@lmx_record',
  /** The pid of the process that the record describes. */
  launchedPid: '@lmx_launched',
  /** The actor name that its agent had before a rename. */
  actor: '@lmx_actor',
  locked: '@lmx_locked',
  alarm: '@lmx_alarm',
  unjournaled: '@lmx_events',
  lastInput: '@lmx_input',
} as const;

/** The pane options that store the current lease. */
export const stampOption = {
  fence: '@lmx_fence',
  holder: '@lmx_holder',
  state: '@lmx_state',
  deadline: '@lmx_deadline',
  ttl: '@lmx_ttl',
  process: '@lmx_process',
  successor: '@lmx_successor',
  displaced: '@lmx_displaced',
  token: '@lmx_token',
  panePid: '@lmx_pid',
} as const;

/** An unset option is the empty string. */
export type Stamp = Record<keyof typeof stampOption, string>;

export const stampFields = Object.keys(stampOption) as (keyof Stamp)[];

/** A pane's fences are allocated in blocks of this size. A block is never reused. */
export const FENCE_BLOCK = 1000;
