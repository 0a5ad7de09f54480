export { heartbeat } from '../../workspaces/heartbeat.js';
