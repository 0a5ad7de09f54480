import type { Mouse } from '../state/key.js';

/** By the button's number, without the bits of Shift, Alt and Ctrl. */
const actions: Record<number, Mouse['action'] | undefined> = { 0: 'click', 64: 'wheel-up', 65: 'wheel-down' };
const MODIFIERS = 0b11100;
/** A terminal without SGR reports sends three characters, each a number plus this. */
const LEGACY_OFFSET = 32;

/**
 * Readline knows no mouse, and hands a report over in pieces that look like keys. The function that this
 * returns is given each piece, and says whether it was part of a report.
 */
export function mouseReports(point: (mouse: Mouse) => void): (sequence: string) => boolean {
  let report: string | null = null;

  function finish([button = -1, column = 0, row = 0]: number[]) {
    report = null;
    const action = actions[button & ~MODIFIERS];
    if (action) point({ action, column: column - 1, row: row - 1 });
  }

  return (sequence) => {
    const start = /\x1b\[([<M])$/.exec(sequence)?.[1];
    if (start) {
      report = start;
      return true;
    }
    if (report === null) return false;
    report += sequence;
    if (report.startsWith('M')) {
      if (report.length >= 4) finish(Array.from(report.slice(1), (one) => one.charCodeAt(0) - LEGACY_OFFSET));
    } else if (sequence === 'M') {
      finish(report.slice(1, -1).split(';').map(Number));
    } else if (!/^[\d;]$/.test(sequence)) {
      report = null;
      // A release. Anything else is a key after a report that was cut off.
      return sequence === 'm';
    }
    return true;
  };
}
