import type { Reply } from './gateway.js';
import { option, stampOption } from './options.js';
import { failedOnRestart } from './pinned.js';
import type { Pane } from './snapshot.js';
import { type Command, isPlain, script } from './syntax.js';

// Commands that run as a hook fire no hooks themselves, so no blocking `after-paste-buffer` of the
// user's can open a gap between a check and a write. Any hook that a pane may carry would do.
const CARRIER = 'pane-set-clipboard';

/** Runs `body` without interruption, with `target` as the current pane. Nothing in it may wait. */
export function uninterrupted(target: string, body: readonly Command[]): Command[] {
  return [
    ['set-hook', '-p', '-t', target, CARRIER, script([['set-hook', '-pu', CARRIER], ...body])],
    ['set-hook', '-R', '-t', target, CARRIER],
  ];
}

/** What must still be true of a pane for a decision about it to stand. */
export function identityOf(instance: string, pane: Pane): Record<string, string | number> {
  return {
    [option.instance]: instance,
    pane_id: pane.id,
    pane_pid: pane.pid,
    // A damaged fence cannot be quoted in a format. Only the person gets this far with one.
    ...(isPlain(pane.fence) && { [stampOption.fence]: pane.fence }),
  };
}

// tmux reports success for much that it did not do, so only this line counts.
const DONE = 'leasemux-done';
export const confirm: Command = ['display', '-p', DONE];

export function isConfirmed(reply: Reply): boolean {
  return reply.stdout.split('\n').includes(DONE);
}

/** A refused guard, a restart and a pane that has gone are answers. Anything else is a fault. */
export function isFault(reply: Reply): boolean {
  return (
    reply.outcome === 'failed' &&
    !failedOnRestart(reply) &&
    !/can't find|no such|no current/.test(reply.stderr)
  );
}
