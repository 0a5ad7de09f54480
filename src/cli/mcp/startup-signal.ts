import { rm } from 'node:fs/promises';
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';

/**
 * Claude Code sends its first prompt without waiting for MCP servers. Its launch therefore creates the file
 * $LEASEMUX_MCP_PENDING, and has a hook that waits while the file exists. Call this when listing the tools.
 */
export function signalToolsListed(server: Server): void {
  const file = process.env.LEASEMUX_MCP_PENDING;
  if (!file) return;
  // The ping follows the list, so its reply shows that the client has read the list.
  setImmediate(
    () =>
      void server
        .ping()
        .catch(() => undefined)
        .then(() => rm(file, { force: true }))
        .catch(() => undefined),
  );
}
