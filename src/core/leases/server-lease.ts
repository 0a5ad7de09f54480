import { ownIdentity } from '../system/identity.js';
import { SERVER_TTL_MS } from './server-terms.js';

/** The terms of a lease that is tied to this process, which keeps it alive with heartbeats. */
export const serverLeaseTerms = () => ({ ttl: SERVER_TTL_MS, process: ownIdentity() });
