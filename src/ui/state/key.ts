/** One key press, or one paste. */
export interface Key {
  /** The character itself, a name such as `enter`, `up` or `ctrl+a`, or `paste`. */
  name: string;
  /** What it would type. Empty for a key that types nothing. */
  text: string;
}

/** A key, and when it arrived on the state's clock. */
export interface Press extends Key {
  at: number;
}

/** Cells are counted from 0. */
export interface Mouse {
  action: 'click' | 'wheel-up' | 'wheel-down';
  column: number;
  row: number;
}
