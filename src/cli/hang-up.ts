import { closeSync } from 'node:fs';
import { isatty } from 'node:tty';

/** For a command that may close the very terminal that it runs in, and must still finish its work. */
export function surviveHangUp(): void {
  const terminals = [0, 1, 2].filter(isatty);
  process.on('SIGHUP', () => undefined);
  // At exit Node restores each terminal's mode, and aborts if one has gone.
  process.on('exit', () =>
    terminals.filter((descriptor) => !isatty(descriptor)).forEach((gone) => closeSync(gone)),
  );
}
