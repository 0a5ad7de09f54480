/** Short enough that a killed MCP server's lease expires within 30 s, even if no lmx process is running. */
export const SERVER_TTL_MS = 20_000;
