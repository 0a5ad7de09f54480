import { asFailure, isFailure } from '../errors.js';

/**
 * For the save after a change. The change has succeeded, so a failed save is not an error. Returns warnings: none for
 * a busy store or tmux, because tmux's hook saves again.
 */
export function saveBestEffort(saving: Promise<unknown>): Promise<string[]> {
  return saving.then(
    () => [],
    (error: unknown) =>
      isFailure(error, 'terminal_busy', 'tmux_unavailable')
        ? []
        : [`The workspace was not saved for restore: ${asFailure(error).message} Retry with: lmx save`],
  );
}
