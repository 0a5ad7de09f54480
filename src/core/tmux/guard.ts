import type { Reply } from './gateway.js';
import { option, stampOption } from './options.js';
import { failedOnRestart } from './pinned.js';
import type { Pane } from './snapshot.js';
import { type Command, isPlain, script } from './syntax.js';

// Commands that run inside a hook do not fire other hooks, so a user's blocking `after-paste-buffer` hook
// cannot run between a check and a write. Any pane-level hook would work here.
const CARRIER_HOOK = 'pane-set-clipboard';

/** Runs `body` atomically, with `target` as the current pane. No command in it may block. */
export function uninterrupted(target: string, body: readonly Command[]): Command[] {
  return [
    ['set-hook', '-p', '-t', target, CARRIER_HOOK, script([['set-hook', '-pu', CARRIER_HOOK], ...body])],
    ['set-hook', '-R', '-t', target, CARRIER_HOOK],
  ];
}

/** The values that must be unchanged for an earlier decision about the pane to still apply. */
export function identityOf(instance: string, pane: Pane): Record<string, string | number> {
  return {
    [option.instance]: instance,
    pane_id: pane.id,
    pane_pid: pane.pid,
    // A corrupt fence cannot be quoted in a format. Only the user's own calls get this far with one.
    ...(isPlain(pane.fence) && { [stampOption.fence]: pane.fence }),
  };
}

// tmux often exits with 0 without running a command, so only this output line proves success.
const DONE = 'leasemux-done';
export const confirm: Command = ['display', '-p', DONE];

export function isConfirmed(reply: Reply): boolean {
  return reply.stdout.split('\n').includes(DONE);
}

/** Whether the failure is unexpected. A failed guard, a server restart and a missing pane are expected. */
export function isUnexpectedFailure(reply: Reply): boolean {
  return (
    reply.outcome === 'failed' &&
    !failedOnRestart(reply) &&
    !/can't find|no such|no current/.test(reply.stderr)
  );
}
