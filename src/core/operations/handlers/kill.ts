export { killTarget as kill } from '../../workspaces/kill.js';
