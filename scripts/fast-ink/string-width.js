// Stock string-width uses Intl.Segmenter for any text with a box-drawing character, which is slow to create and to run.
import { simpleWidth } from './simple-text.js';

export default (text, options) =>
  (options === undefined && typeof text === 'string' ? simpleWidth(text) : undefined) ??
  require('stock').default(text, options);
