// The stock compositor builds an object for each cell of each frame. This one joins the pieces of a row
// as strings, and gives the stock one only the rows that overlap or have other than simple text.
import { simpleWidth } from './simple-text.js';

const RESET = '\x1b[0m';
// A transform may add a line. And stock Ink takes a style with a colon for text, so it never closes one.
const reachesNextRow = /\n|\x1b\[[\d;]*:/;

/** A cache of the last frame's rows from the stock compositor, keyed by their pieces. */
let remembered = new Map();

const stockOutput = (size) => new (require('stock').default)(size);

function joined(pieces, width) {
  let row = '';
  let column = 0;
  for (const { x, line } of pieces) {
    const columns = simpleWidth(line);
    if (columns === undefined || x < column || x + columns > width) return undefined;
    // A style that is left open ends with its piece.
    row += ' '.repeat(x - column) + line + (line.includes('\x1b') ? RESET : '');
    column = x + columns;
  }
  return row.trimEnd();
}

function composed(pieces, width) {
  const output = stockOutput({ width, height: 1 });
  for (const { x, line } of pieces) output.write(x, 0, line, { transformers: [] });
  return output.get().output;
}

export default class Output {
  #size;
  #calls = [];

  constructor(size) {
    this.#size = size;
  }

  write(...args) {
    this.#calls.push(['write', args]);
  }

  clip(...args) {
    this.#calls.push(['clip', args]);
  }

  unclip() {
    this.#calls.push(['unclip', []]);
  }

  get() {
    const rows = this.#rows();
    if (!rows) {
      const output = stockOutput(this.#size);
      for (const [method, args] of this.#calls) output[method](...args);
      return output.get();
    }
    const { width, height } = this.#size;
    const earlier = remembered;
    remembered = new Map();
    const recalled = (pieces) => {
      const key = JSON.stringify([width, pieces]);
      remembered.set(key, earlier.get(key) ?? composed(pieces, width));
      return remembered.get(key);
    };
    return { output: rows.map((pieces) => joined(pieces, width) ?? recalled(pieces)).join('\n'), height };
  }

  /** Each row's pieces. Undefined for a frame that clips, starts above the top, or has a row that affects the next. */
  #rows() {
    const rows = Array.from({ length: this.#size.height }, () => []);
    for (const [method, [x, y, text, options]] of this.#calls) {
      if (method !== 'write' || y < 0) return undefined;
      for (const [index, given] of text ? text.split('\n').entries() : []) {
        const line = options.transformers.reduce((sofar, transform) => transform(sofar, index), given);
        if (reachesNextRow.test(line)) return undefined;
        rows[y + index]?.push({ x, line });
      }
    }
    return rows;
  }
}
