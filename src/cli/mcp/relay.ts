import { existsSync } from 'node:fs';
import { connect } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { LeasemuxError, messageOf } from '../../core/errors.js';
import { MCP_SOCKET, RELAY_FOLDER } from '../../core/system/mcp-relay.js';

const SOCKET = `${RELAY_FOLDER}/${MCP_SOCKET}`;

export const isInAgentSandbox = () => existsSync(SOCKET);

/** Joins stdio to the server outside the sandbox, until that server ends. */
export async function relayMcp(): Promise<void> {
  const server = connect({ path: SOCKET, allowHalfOpen: true });
  process.stdin.pipe(server);
  await pipeline(server, process.stdout).catch((error: unknown) => {
    throw new LeasemuxError(
      'sandbox_unavailable',
      `The MCP server outside this sandbox cannot be reached: ${messageOf(error)}.`,
      'Ask the user to restart this agent.',
    );
  });
}
