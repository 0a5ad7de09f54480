export { statusMarks } from '../lists/marks.js';
