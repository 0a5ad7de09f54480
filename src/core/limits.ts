const KiB = 1024;
const MiB = 1024 * KiB;

export const limits = {
  sendBytes: 8 * MiB,
  commandBytes: MiB,
  /** A target, a path, an id or any other input that is not free text. */
  nameBytes: 4 * KiB,
  /** One line to `lmx mcp` or `lmx serve`. JSON can make a text several times longer. */
  messageBytes: 32 * MiB,
  /** One line from a host, which may hold its whole journal. */
  hostAnswerBytes: 128 * MiB,
  replyBytes: 256 * KiB,
  /** The JSON of one MCP reply to a coding agent, whose client cuts or drops a longer one. */
  agentReplyBytes: 10_000,
  configFileBytes: MiB,
  yamlTokens: 100_000,
  yamlDepth: 100,
  yamlAliases: 1000,
  yamlKeyCharacters: 1024,
  /** With every alias replaced by what it refers to. */
  yamlExpandedBytes: 8 * MiB,
  pendingOperations: 128,
  terminalsPerAgent: 64,
  journalEvents: 100_000,
} as const;

/** A limit for a message, such as `8 MiB`. */
export function formatBytes(bytes: number): string {
  if (bytes % MiB === 0) return `${bytes / MiB} MiB`;
  return bytes % KiB === 0 ? `${bytes / KiB} KiB` : `${bytes} bytes`;
}
