export { views as appearances } from '../state/view-table.js';
