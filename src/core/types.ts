// What operations return. These are public: fields may be added, never changed or removed.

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
  /** With `sessionId`, names this very session: tmux reuses ids after a restart. */
  instance: string | null;
  sessionId: string | null;
  /** Null unless the root is the top of a git checkout. */
  git: Checkout | null;
  terminals: Terminal[];
}

export interface Checkout {
  /** Or the start of the commit's id, when HEAD is detached. */
  branch: string;
  /** The main checkout, which is the same for all its worktrees. */
  repository: string;
}

export interface Terminal {
  address: string;
  name: string;
  paneId: string | null;
  /** What `attach` and `read` pick when given the bare workspace. */
  active: boolean;
  command: string;
  cwd: string;
  status: Status;
  /** When it took this status, where that is known. */
  since: string | null;
  agent: string | null;
  exitCode: number | null;
  lease: Lease | null;
  /** It lives in an MCP server's process, not in tmux. */
  headless: boolean;
  sandboxed: boolean;
  /** The profiles that it was launched under. */
  profiles: string[];
  /** The key under which an agent launched it over MCP. */
  own: { actor: string; terminal: string; session: string } | null;
}

export interface Lease {
  terminal: string;
  holder: string;
  kind: 'person' | 'agent';
  fence: number;
  state: 'reserved' | 'live' | 'handoff' | 'unreconciled';
  expiresAt: string | null;
  /** The process whose death ends the lease. */
  pid: number | null;
  handoffTo: string | null;
  /** The agent that gets the terminal when the person gives it back. */
  displaced: string | null;
  /** Who is queued with `acquire --wait`, first in line first. */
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

/** An agent's command that waits for the person, or their answer to it. */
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
  askedAt: string;
}

/** A terminal has come to need the person. */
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

/** The person's actor name. No agent may use it. */
export const PERSON = 'you';
