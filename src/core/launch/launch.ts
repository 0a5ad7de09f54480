export { launchLock } from './start.js';
