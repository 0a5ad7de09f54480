// The results of operations. These types are public: fields may be added, but never changed or removed.

export const statuses = [
  'starting',
  'idle',
  'running',
  'working',
  'blocked',
  'done',
  'error',
  'exited',
  'unknown',
] as const;

export type Status = (typeof statuses)[number];

export interface Workspace {
  name: string;
  key: string | null;
  root: string | null;
  managed: boolean;
  running: boolean;
  /**
   * Identifies the tmux server's run. `sessionId` is unique only within it, because tmux reuses ids after a
   * restart.
   */
  instance: string | null;
  sessionId: string | null;
  /** Null unless the root is the top of a git checkout. */
  git: Checkout | null;
  terminals: Terminal[];
}

export interface Checkout {
  /** The branch name, or the abbreviated commit id if HEAD is detached. */
  branch: string;
  /** The main checkout, which is the same for all its worktrees. */
  repository: string;
}

export interface Terminal {
  address: string;
  name: string;
  paneId: string | null;
  /** Whether `attach` and `read` use this terminal when the target is only a workspace. */
  active: boolean;
  command: string;
  cwd: string;
  status: Status;
  /** When it entered this status, if known. */
  since: string | null;
  agent: string | null;
  exitCode: number | null;
  lease: Lease | null;
  /** Whether it runs in an MCP server's process instead of in tmux. */
  headless: boolean;
  sandboxed: boolean;
  /** The profiles that it was launched under. */
  profiles: string[];
  /** The key under which an agent launched it over MCP. */
  own: { actor: string; terminal: string; session: string } | null;
  /** For an agent that another agent launched: that agent's name, which is its address by default. */
  lead?: string;
  /** Set if it runs the project's check, or a git hook for `land`. */
  check?: true;
  /** While it is `blocked`: what the dialog asks, with its command. */
  question?: string;
  /** Set while an agent's command waits for input. */
  inputRequest?: InputRequest;
  /** Set from the failure of a command in its shell until the next command starts, or the failure is dismissed. */
  failure?: CommandFailure;
  /** What it needs has been dismissed from the Inbox. */
  dismissed?: true;
}

export interface CommandFailure {
  exitCode: number;
  endedAt: string;
  /** The last line of its output. Empty for a caller that may not read the terminal. */
  line: string;
}

export interface InputRequest {
  /** The agent that started the command. */
  actor: string;
  /** The line that asks for the input. */
  prompt: string;
  /** Whether it asks for a password or another secret. */
  secret: boolean;
}

export interface Lease {
  terminal: string;
  holder: string;
  kind: 'person' | 'agent';
  fence: number;
  state: 'reserved' | 'live' | 'handoff' | 'unreconciled';
  expiresAt: string | null;
  /** The lease ends when this process exits. */
  pid: number | null;
  handoffTo: string | null;
  /** The agent that gets the terminal when the user releases it. */
  displaced: string | null;
  /** The actors that are queued with `acquire --wait`, in queue order. */
  waiting: string[];
}

export interface JournalEvent {
  id: number;
  time: string;
  actor: string;
  action: string;
  terminal: string | null;
  outcome: string;
  fence: number | null;
  /** Bytes of text that were sent. */
  length?: number;
  excerpt?: string;
  command?: string;
  detail?: string;
}

/** A change in a terminal's status or lease. */
export interface TerminalEvent {
  id: number;
  /** When the change was observed. */
  time: string;
  type: 'status' | 'exit' | 'lease' | 'command_failed';
  terminal: string;
  /** The new status. Null for a lease change. */
  status: Status | null;
  /** The status before it. Null if the terminal had not been seen before. */
  previous?: Status | null;
  agent?: string | null;
  /** For an exit or a failed command. Null if the terminal closed before its exit status was seen. */
  exitCode?: number | null;
  /** For a lease change: what happened, such as `acquire`, `take`, `release` or `expire`. */
  action?: string;
  actor?: string;
  fence?: number;
}

/** A request for the user to approve an agent's command, pending or answered. */
export interface Approval {
  id: string;
  state: 'pending' | 'once' | 'always' | 'denied';
  actor: string;
  terminal: string;
  /** The workspace's root. */
  workspace: string;
  cwd: string;
  command: string;
  rule: string;
  /** Set if it asks for a connection instead of a command, such as `example.com:443`. */
  destination?: string;
  askedAt: string;
}

/** Reports that a terminal needs the user's attention. */
export interface Notification extends Pick<Terminal, 'status' | 'agent' | 'exitCode'> {
  time: string;
  terminal: string;
  kind: string;
  message: string;
}

/** The details of a `config_untrusted` error. */
export type TrustRequest = {
  file: string;
  root: string;
  digest: string;
  commands: string[];
};

/** The user's actor name. No agent may use it. */
export const PERSON = 'you';
