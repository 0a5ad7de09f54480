/** One key press, or one paste. */
export interface Key {
  /** The character itself, a name such as `enter`, `up` or `ctrl+a`, or `paste`. */
  name: string;
  /** What it would type. Empty for a key that types nothing. */
  text: string;
}

/** Cells are counted from 0. */
export interface Mouse {
  action: 'click' | 'wheel-up' | 'wheel-down';
  column: number;
  row: number;
}
