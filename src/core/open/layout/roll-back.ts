import type { Call } from '../../context.js';
import { asFailure, LeasemuxError } from '../../errors.js';
import { killSession } from '../../tmux/guarded-commands.js';
import { takeSnapshot } from '../../tmux/snapshot.js';
import { type Created, rollBackSession } from '../../tmux/spawn.js';
import type { LayoutBuilder } from './build.js';

export function creationFailed(root: string, cause: string): LeasemuxError {
  return new LeasemuxError(
    'workspace_creation_failed',
    `Could not open ${root}: ${cause.replace(/\.$/, '')}.`,
    'Check that $SHELL starts, and that tmux new-session works with your config.',
  );
}

/** Kills the session only if this build started every pane in it, and nobody holds one. */
async function killIfOurs({ tmux }: Call, first: Created, builder: LayoutBuilder): Promise<void> {
  const tokens = [...builder.specs.values()].map(({ record }) => record);
  // The first pane may not be marked yet, so it is identified by its start command.
  if (tokens.length === 1) return rollBackSession(tmux, first, tokens.join());
  const { instance, panes } = await takeSnapshot(tmux);
  const inSession = panes.filter(({ sessionId }) => sessionId === first.sessionId);
  if (inSession.length > 0 && inSession.every(({ record, holder }) => tokens.includes(record) && !holder))
    await killSession(tmux, instance, first.sessionId, inSession);
}

/** Removes a partly built session, and returns the error to report. */
export async function rollBack(
  call: Call,
  first: Created,
  builder: LayoutBuilder,
  failure: LeasemuxError,
): Promise<LeasemuxError> {
  try {
    await killIfOurs(call, first, builder);
    const { panes } = await takeSnapshot(call.tmux);
    if (panes.some(({ sessionId }) => sessionId === first.sessionId))
      throw new Error('it contains panes that leasemux did not create');
    return failure;
  } catch (error) {
    const cleanupCause = asFailure(error).message;
    return new LeasemuxError(
      'workspace_cleanup_unproven',
      `${failure.message} Its session ${first.sessionId} may still exist: ${cleanupCause}`,
      'Check it with lmx ls, and kill it if it contains none of your work.',
      { causes: [failure.message, cleanupCause] },
    );
  }
}
