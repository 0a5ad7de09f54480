/** One key press, or one paste. */
export interface Key {
  /** The character itself, a name such as `enter`, `up` or `ctrl+a`, or `paste`. */
  name: string;
  /** The text that the key inserts. Empty for a key such as an arrow. */
  text: string;
  /** Set if `name` leaves out a difference that only some modes need, such as `shift+tab` or `ctrl+j`. */
  exact?: string;
}

/** A key with its arrival time on `State.clock`. */
export interface Press extends Key {
  at: number;
}

/** How far one step of the mouse wheel scrolls. */
export const WHEEL_LINES = 3;

/** `column` and `row` are zero-based. */
export interface Mouse {
  action: 'click' | 'wheel-up' | 'wheel-down';
  column: number;
  row: number;
}
