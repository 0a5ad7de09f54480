// Text whose only sequences are styles has nothing to remove, and need not be split into tokens.
const otherSequence = /\x1b(?!\[[\d;]*m)|[\x80-\x9f]/;

export default (text) => (otherSequence.test(text) ? require('stock').default(text) : text);
