import { type Counts, countsOf } from '../../format/attention.js';
import type { Call } from '../../context.js';
import type { Workspace } from '../../types.js';
import { TmuxTerminal } from '../../terminals/backends/tmux.js';
import { describePlaces } from '../../workspaces/describe.js';
import { find } from '../../workspaces/resolve.js';
import { isInScope } from '../../workspaces/scope.js';
import { type Survey, survey } from '../../workspaces/inventory.js';

/** A survey, after the chores that are too costly for every operation. */
export async function tidySurvey(call: Call, claim: boolean): Promise<Survey> {
  const seen = await survey(call, { claim });
  if (call.store.outage) return seen;
  const terminals = seen.places.flatMap((place) => place.terminals);
  // The user may have bound the key to something else, and then no pane may stay locked.
  await terminals
    .filter((terminal) => terminal instanceof TmuxTerminal)
    .find(({ pane }) => pane.locked)
    ?.offerTakeoverKey();
  if (!terminals.some(({ record, lease }) => record?.agent && !lease.tenure)) return seen;
  const { closeAbandoned } = await import('../../workspaces/abandoned.js');
  return (await closeAbandoned(call, seen.places)) ? survey(call, { claim }) : seen;
}

export async function list(
  call: Call,
  { target }: { target?: string },
): Promise<{ workspaces: Workspace[]; warnings: string[] }> {
  if (target !== undefined) {
    const { place, terminal } = await find(call, { target });
    return {
      workspaces: (await describePlaces(call, [terminal ? { ...place, terminals: [terminal] } : place]))
        .workspaces,
      warnings: [],
    };
  }
  const visible = (await tidySurvey(call, false)).places
    .map((place) => ({
      ...place,
      terminals: place.terminals.filter((terminal) => isInScope(call, place, terminal)),
    }))
    .filter(({ terminals }) => !call.scope || terminals.length > 0);
  return { workspaces: (await describePlaces(call, visible)).workspaces, warnings: [] };
}

export async function statusline(call: Call): Promise<Counts> {
  return countsOf((await list(call, {})).workspaces, (await import('./approvals.js')).list(call).approvals);
}
