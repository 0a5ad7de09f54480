export { serverLeaseTerms } from '../../leases/server-lease.js';
export { heartbeat } from '../../workspaces/heartbeat.js';
