import { asFailure, isFailure } from '../errors.js';

/**
 * For the save that follows a change. The change has succeeded, so a failed save is returned as a warning. A
 * busy store or an unavailable tmux gives no warning, because tmux's hook saves again.
 */
export function saveBestEffort(saving: Promise<unknown>): Promise<string[]> {
  return saving.then(
    () => [],
    (error: unknown) =>
      isFailure(error, 'terminal_busy', 'tmux_unavailable')
        ? []
        : [`The workspace was not saved for restore: ${asFailure(error).message} Run: lmx save`],
  );
}
