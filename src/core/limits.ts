const KiB = 1024;
const MiB = 1024 * KiB;
const MINUTE = 60_000;

// The reference lists each limit with its comment.
export const limits = {
  /** Characters of a question, or its command, in the Inbox. A longer one is cut, and ends with an ellipsis. */
  questionCharacters: 500,
  /** How long a command must have run for its failure to reach the Inbox, unless a layout declared it. */
  failedCommandMs: 2000,
  /** Matches that `search` lists by default. */
  searchMatches: 1000,
  /** The highest `--limit` of `search`. */
  maxSearchMatches: 50_000,
  /** How long a regular expression of `search` may take on about 128 KiB of text. */
  searchPatternMs: 2000,
  /** The columns, or the rows, of `--size`. */
  terminalSide: 1000,
  /** The text of one `send`. */
  sendBytes: 8 * MiB,
  /** Keys in one `send`. */
  keysPerSend: 256,
  /** The command line of one `run`. */
  commandBytes: MiB,
  /** One argument of a launched program, or an agent's first prompt. */
  argumentBytes: 128 * KiB,
  /** A target, a path, an id or any other input that is not free text. */
  nameBytes: 4 * KiB,
  /** One message to `lmx mcp` or `lmx serve`. JSON escaping can make text several times longer. */
  messageBytes: 32 * MiB,
  /** One reply from a host, which may contain its whole journal. */
  hostAnswerBytes: 128 * MiB,
  /** The terminal output in one reply. */
  replyBytes: 256 * KiB,
  /** The JSON of one MCP reply to a coding agent, whose client truncates or drops longer replies. */
  agentReplyBytes: 10_000,
  /** How much of the end of an agent's transcript file is read. */
  transcriptBytes: 64 * MiB,
  /** The saved state of one shell. */
  shellStateBytes: 8 * MiB,
  /** A configuration or layout file. */
  configFileBytes: MiB,
  /** Panes in one layout. */
  layoutPanes: 256,
  /** The commands and environment variables of all panes in one layout. */
  layoutBytes: 4 * MiB,
  /** Tokens in a YAML file. */
  yamlTokens: 100_000,
  /** Nesting depth of a YAML file. */
  yamlDepth: 100,
  /** Aliases in a YAML file. */
  yamlAliases: 1000,
  /** Characters in a YAML key. */
  yamlKeyCharacters: 1024,
  /** A YAML file after its aliases are expanded. */
  yamlExpandedBytes: 8 * MiB,
  /** The running time of a layout's start script. */
  startScriptMs: 10 * MINUTE,
  /** How long `worktree add` waits for the setup. After that, the agent waits for it in the background. */
  setupWaitMs: 10 * MINUTE,
  /** How long one `sys_agent_launch` waits for the setup of a new worktree. */
  delegatedSetupWaitMs: 45_000,
  /** Ports that `ports` gives to all workspaces together, from 20000 up. */
  workspacePorts: 10_000,
  /** The running time of one git command. */
  gitCommandMs: 10 * MINUTE,
  /** The running time of one check, or of the git hooks for one commit. */
  checkMs: 60 * MINUTE,
  /** The end of a check's output, in its result and in a prompt. */
  checkOutputBytes: 8 * KiB,
  /** Automatic checks that run at once. */
  automaticChecks: 2,
  /** How long the state of a pull request is cached. */
  pullRequestCacheMs: MINUTE,
  /** How long a discarded worktree is kept. */
  discardedMs: 30 * 24 * 60 * MINUTE,
  /** An ignored file that `discard` keeps, unless its whole folder is ignored. A copied file is kept at any size. */
  keptIgnoredBytes: MiB,
  /** The patch of one diff. A file that does not fit is listed without its text. */
  diffBytes: 16 * MiB,
  /** One review comment. */
  commentBytes: 64 * KiB,
  /** Operations pending in one process. */
  pendingOperations: 128,
  /** Terminals launched by one agent. */
  terminalsPerAgent: 64,
  /** Running agents that one agent has launched, including those that they have launched. */
  delegatedAgents: 8,
  /** Levels of agents below one that no agent launched. */
  delegationDepth: 2,
  /** Prompts queued for one terminal, including those that could not be delivered. */
  queuedPrompts: 100,
  /** Hosts in a profile's `network.allow` or `network.deny`. */
  hostEntries: 1000,
  /** Open connections to each socket of one sandbox's proxy, and to each forwarded port. */
  proxyConnections: 512,
  /** The headers of one request to a sandbox's proxy. */
  proxyHeaderBytes: 64 * KiB,
  /** How long a connection waits for you to approve its host. The request then stays in the Inbox. */
  hostApprovalWaitMs: MINUTE / 2,
  /** Unanswered requests for hosts from one terminal. Other hosts are refused until you answer some. */
  pendingHosts: 20,
  /** Refused hosts that one terminal adds to the journal in ten minutes. */
  journalledRefusals: 20,
  /** MCP servers that one confined agent has open at once. */
  sandboxServices: 16,
  /** Events kept in the journal. */
  journalEvents: 100_000,
  /** Status changes, exits and lease changes kept for each tmux server. */
  terminalEvents: 10_000,
} as const;

/** Formats a limit for a message, such as `8 MiB`. */
export function formatBytes(bytes: number): string {
  if (bytes % MiB === 0) return `${bytes / MiB} MiB`;
  return bytes % KiB === 0 ? `${bytes / KiB} KiB` : `${bytes} bytes`;
}
