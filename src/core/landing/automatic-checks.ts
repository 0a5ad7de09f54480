// For the watcher: runs the check in each worktree where an agent has ended a turn, a few at a time.
import type { Call } from '../context.js';
import { asFailure } from '../errors.js';
import { limits } from '../limits.js';
import { findCheckout, topOf } from '../review/checkout.js';
import { appendEvent } from '../store/journal.js';
import type { TerminalEvent } from '../types.js';
import { checkoutOf } from '../workspaces/checkout.js';
import type { Round } from '../workspaces/round.js';
import { declaredCheck } from './check-command.js';
import { knownExitCode, runCheck, treeToCheck, withCheckLock } from './check.js';

/** A turn that the user watched ends in `idle`. One that was too short to be seen working still ends in `done`. */
const endsTurn = ({ agent, status, previous }: TerminalEvent) =>
  Boolean(agent) && (status === 'done' || (status === 'idle' && previous === 'working'));

function worktreeOf(directory: string): string | undefined {
  const top = topOf(directory);
  return top !== undefined && checkoutOf(top)?.repository !== top ? top : undefined;
}

/** The outcome for the journal, or undefined if there was nothing to check. */
async function checkIfNeeded(call: Call, path: string): Promise<string | undefined> {
  const checkout = await findCheckout(call, { dir: path });
  const { command } = await declaredCheck(call, checkout);
  if (!command) return undefined;
  return withCheckLock(call, path, async () =>
    knownExitCode(call, path, command, await treeToCheck(call, checkout)) === undefined
      ? (await runCheck(call, checkout, command, { isAutomatic: true })).state
      : undefined,
  );
}

async function checkAndJournal(watcher: Call, path: string): Promise<void> {
  const call = { ...watcher, secrets: [], note: () => undefined };
  const { outcome, detail } = await checkIfNeeded(call, path).then(
    (state) => ({ outcome: state, detail: `automatic, in ${path}` }),
    (error: unknown) => ({ outcome: asFailure(error).code, detail: asFailure(error).message }),
  );
  if (outcome)
    appendEvent(call.store, {
      actor: call.actor,
      action: 'check',
      terminal: null,
      fence: null,
      outcome,
      detail,
    });
}

export class AutomaticChecks {
  private readonly due = new Set<string>();
  private readonly running = new Set<string>();

  /** Starts the checks that are due, without waiting for them. Returns whether any is due or running. */
  advance(
    call: Call,
    { described, inventory }: Round,
    events: { terminalId: string; event: TerminalEvent }[],
  ): boolean {
    const ended = new Set(events.filter(({ event }) => endsTurn(event)).map(({ terminalId }) => terminalId));
    const busy = new Set<string>();
    for (const { root, terminals } of inventory.workspaces) {
      for (const terminal of terminals) {
        const isWorking = described.get(terminal)?.status === 'working';
        const path = (isWorking || ended.has(terminal.id)) && worktreeOf(root ?? terminal.cwd);
        if (path && ended.has(terminal.id)) this.due.add(path);
        if (path && isWorking) busy.add(path);
      }
    }
    for (const path of this.due) {
      if (this.running.size >= limits.automaticChecks) break;
      if (busy.has(path) || this.running.has(path)) continue;
      this.due.delete(path);
      this.running.add(path);
      void checkAndJournal(call, path)
        .catch(asFailure)
        .then(() => this.running.delete(path));
    }
    return this.due.size + this.running.size > 0;
  }
}
