import { isFailure } from '../../errors.js';

/** For the save after a change. Its failure would say that nothing was done, and tmux's hook saves again. */
export async function asAfterthought(saving: Promise<unknown>): Promise<void> {
  await saving.catch((error: unknown) => {
    if (!isFailure(error, 'terminal_busy', 'tmux_unavailable')) throw error;
  });
}
