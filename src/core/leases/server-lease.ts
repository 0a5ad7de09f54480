import { ownIdentity } from '../system/identity.js';

/** Short enough that a killed MCP server's lease expires within 30 s, even if no lmx process is running. */
export const SERVER_TTL_MS = 20_000;

/** The terms of a lease that is tied to this process, which keeps it alive with heartbeats. */
export const serverLeaseTerms = () => ({ ttl: SERVER_TTL_MS, process: ownIdentity() });
