import type { Call } from '../context.js';
import { isFailure } from '../errors.js';
import { appendEvent } from '../store/journal.js';
import { isProvenDead } from '../system/identity.js';
import { processTree } from '../system/terminate.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { kill } from '../terminals/kill.js';
import { foregroundShell } from '../terminals/shell/state.js';
import type { WorkspaceHandle } from './inventory.js';

const ABANDONED_MS = 3_600_000;

/** Whether this is an agent's shell that has been unused for an hour and runs nothing. */
function isAbandoned(terminal: TerminalHandle): boolean {
  const { record, lease } = terminal;
  const since = Date.now() - ABANDONED_MS;
  if (!record?.agent || record.taken || lease.grant || record.agent.seenAt > since) return false;
  const state = isProvenDead(record.agent.process) ? foregroundShell(terminal)?.state : undefined;
  if (state?.phase !== 'prompt' || state.changedAt > since) return false;
  // The shell must be the only leaf of the process tree. A sandbox adds a chain of its own processes above
  // it.
  const tree = processTree([terminal.pid]);
  return tree.every(
    ({ pid }) => (pid === foregroundShell(terminal)?.pid) !== tree.some(({ parent }) => parent === pid),
  );
}

/** Returns true if it tried to close any terminal, in which case `workspaces` may be stale. */
export async function closeAbandoned(call: Call, workspaces: readonly WorkspaceHandle[]): Promise<boolean> {
  const abandoned = workspaces.flatMap(({ terminals }) => terminals).filter(isAbandoned);
  for (const terminal of abandoned) {
    const actor = terminal.record?.owner ?? call.actor;
    try {
      // Acts as the agent, so that the gate refuses if the user has started using the terminal.
      await kill({ ...call, actor, note: () => undefined }, [terminal], () => terminal.remove());
      appendEvent(call.store, {
        actor,
        action: 'kill',
        terminal: terminal.address,
        outcome: 'closed',
        fence: null,
        detail: 'abandoned for an hour',
      });
    } catch (error) {
      if (!isFailure(error)) throw error;
    }
  }
  return abandoned.length > 0;
}
