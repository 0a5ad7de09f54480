// In an agent's sandbox, `lmx mcp` only passes bytes to a socket. For each connection, a real server starts outside.

/** The same in every sandbox, because some agents give their MCP servers no environment. */
export const RELAY_FOLDER = '/run/leasemux/relay';
export const MCP_SOCKET = 'mcp.sock';

/** For the server outside: the file that holds the scope which was fixed at the agent's launch. */
export const SCOPE_VARIABLE = 'LEASEMUX_RELAY_SCOPE';
