import type { Call } from '../../context.js';
import type { Workspace } from '../../shapes.js';
import { TmuxTerminal } from '../../terminals/tmux-terminal.js';
import { find } from '../../workspaces/resolve.js';
import { isInScope } from '../../workspaces/scope.js';
import { describeWorkspaces, survey } from '../../workspaces/survey.js';

export async function list(
  call: Call,
  { target, claim = false }: { target?: string; claim?: boolean },
): Promise<{ workspaces: Workspace[] }> {
  if (target !== undefined) {
    const { place, terminal } = await find(call, { target });
    return {
      workspaces: await describeWorkspaces(call, [terminal ? { ...place, terminals: [terminal] } : place]),
    };
  }
  let { places } = await survey(call, { claim });
  if (places.some(({ terminals }) => terminals.some(({ record, lease }) => record?.agent && !lease.tenure))) {
    const { closeAbandoned } = await import('../../workspaces/abandoned.js');
    if (await closeAbandoned(call, places)) ({ places } = await survey(call, { claim }));
  }
  // The user may have bound the key to something else, and then no pane may stay locked.
  const locked = places
    .flatMap(({ terminals }) => terminals)
    .find((one) => one instanceof TmuxTerminal && one.pane.locked);
  if (locked instanceof TmuxTerminal) await locked.offerTakeoverKey();

  const visible = places
    .map((place) => ({
      ...place,
      terminals: place.terminals.filter((terminal) => isInScope(call, place, terminal)),
    }))
    .filter(({ terminals }) => !call.scope || terminals.length > 0);
  return { workspaces: await describeWorkspaces(call, visible) };
}
