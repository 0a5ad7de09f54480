/** Short, so that the lease of an MCP server that was killed ends within 30 s even with no lmx running. */
export const SERVER_TTL_MS = 20_000;
