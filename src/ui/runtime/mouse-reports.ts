import type { Mouse } from '../state/key.js';

/** Keyed by button number, without the Shift, Alt and Ctrl bits. */
const actions: Record<number, Mouse['action'] | undefined> = { 0: 'click', 64: 'wheel-up', 65: 'wheel-down' };
const MODIFIERS = 0b11100;
/** A terminal without SGR reports sends three characters, each a number plus this offset. */
const LEGACY_OFFSET = 32;

/**
 * Readline does not parse mouse reports, and emits them in pieces that look like keys. The returned
 * function takes each piece, and returns whether it was part of a report.
 */
export function mouseReports(onMouse: (mouse: Mouse) => void): (sequence: string) => boolean {
  let report: string | null = null;

  function finish([button = -1, column = 0, row = 0]: number[]) {
    report = null;
    const action = actions[button & ~MODIFIERS];
    if (action) onMouse({ action, column: column - 1, row: row - 1 });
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
      // `m` ends a button release. Anything else is a key that follows a truncated report.
      return sequence === 'm';
    }
    return true;
  };
}
