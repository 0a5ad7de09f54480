// For a function that most runs never call, and that is slow to load.
export default (...args) => require('stock').default(...args);
