import { closeSync } from 'node:fs';
import { isatty } from 'node:tty';

/** Ignores SIGHUP, for a command that may close its own terminal and must still finish. */
export function surviveHangUp(): void {
  const terminals = [0, 1, 2].filter(isatty);
  process.on('SIGHUP', () => undefined);
  // At exit Node restores each terminal's mode, and aborts if the terminal is closed.
  process.on('exit', () =>
    terminals.filter((descriptor) => !isatty(descriptor)).forEach((gone) => closeSync(gone)),
  );
}
