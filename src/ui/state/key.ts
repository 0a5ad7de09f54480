/** One key press, or one paste. */
export interface Key {
  /** The character itself, a name such as `enter`, `up` or `ctrl+a`, or `paste`. */
  name: string;
  /** The text that the key inserts. Empty for a key such as an arrow. */
  text: string;
}

/** A key with its arrival time on `State.clock`. */
export interface Press extends Key {
  at: number;
}

/** `column` and `row` are zero-based. */
export interface Mouse {
  action: 'click' | 'wheel-up' | 'wheel-down';
  column: number;
  row: number;
}
