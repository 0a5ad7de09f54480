const KiB = 1024;
const MiB = 1024 * KiB;

export const limits = {
  sendBytes: 8 * MiB,
  commandBytes: MiB,
  /** One argument of a program, such as an agent's first prompt. This is the Linux kernel's limit. */
  argumentBytes: 128 * KiB,
  /** A target, a path, an id or any other input that is not free text. */
  nameBytes: 4 * KiB,
  /** One line to `lmx mcp` or `lmx serve`. JSON escaping can make text several times longer. */
  messageBytes: 32 * MiB,
  /** One line from a host, which may hold its whole journal. */
  hostAnswerBytes: 128 * MiB,
  replyBytes: 256 * KiB,
  /** The JSON of one MCP reply to a coding agent, whose client truncates or drops longer replies. */
  agentReplyBytes: 10_000,
  configFileBytes: MiB,
  yamlTokens: 100_000,
  yamlDepth: 100,
  yamlAliases: 1000,
  yamlKeyCharacters: 1024,
  /** The size of a YAML document after its aliases are expanded. */
  yamlExpandedBytes: 8 * MiB,
  /** A layout's start script. */
  startScriptMs: 10 * 60_000,
  gitCommandMs: 10 * 60_000,
  pendingOperations: 128,
  terminalsPerAgent: 64,
  journalEvents: 100_000,
} as const;

/** Formats a limit for a message, such as `8 MiB`. */
export function formatBytes(bytes: number): string {
  if (bytes % MiB === 0) return `${bytes / MiB} MiB`;
  return bytes % KiB === 0 ? `${bytes / KiB} KiB` : `${bytes} bytes`;
}
