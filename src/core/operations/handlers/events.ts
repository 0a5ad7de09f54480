import type { Call } from '../../context.js';
import { isFailure, LeasemuxError } from '../../errors.js';
import { plural } from '../../format/text.js';
import { limits } from '../../limits.js';
import { eventsAfter, lastEventId } from '../../store/event-log.js';
import type { TerminalEvent } from '../../types.js';
import { type Round, runRound } from '../../workspaces/round.js';
import { isInScope } from '../../workspaces/scope.js';

export interface EventsResult {
  events: TerminalEvent[];
  /** The id to pass as `after` to get the events that follow these. */
  lastId: number;
  /** How many events after `after` are no longer kept. */
  dropped: number;
  warnings: string[];
}

/** The ids of the terminals that exist and are in the caller's scope. */
function idsInScope(call: Call, round: Round | undefined): Set<string> {
  const terminals = (round?.inventory.workspaces ?? []).flatMap((workspace) =>
    workspace.terminals.filter((terminal) => isInScope(call, workspace, terminal)),
  );
  return new Set(terminals.map(({ id }) => id));
}

export async function events(call: Call, { after }: { after?: number }): Promise<EventsResult> {
  const warnings: string[] = [];
  // The history can be read without tmux.
  const round = await runRound(call).catch((error: unknown) => {
    if (!isFailure(error, 'tmux_unavailable')) throw error;
    warnings.push(`${error.message} Recent changes may be missing.`);
    return undefined;
  });

  const start = after ?? 0;
  if (start > lastEventId(call.store))
    throw new LeasemuxError(
      'not_found',
      `There is no event ${start}. The id may be from another tmux server, or from before the history was deleted.`,
      'To start again, run: lmx events',
    );
  const rows = eventsAfter(call.store, start);
  const dropped = after !== undefined && rows[0] ? rows[0].event.id - after - 1 : 0;
  if (dropped > 0)
    warnings.push(
      `Missed ${plural(dropped, 'event')} after ${start}, because only the last ${limits.terminalEvents} are kept.`,
    );
  const visible = call.scope && idsInScope(call, round);
  return {
    events: rows.filter(({ terminalId }) => visible?.has(terminalId) ?? true).map(({ event }) => event),
    lastId: rows.at(-1)?.event.id ?? start,
    dropped,
    warnings,
  };
}
