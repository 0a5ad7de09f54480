import type { Call } from '../../context.js';
import type { Workspace } from '../../shapes.js';
import { find } from '../../workspaces/resolve.js';
import { describeWorkspace, survey } from '../../workspaces/survey.js';

export async function list(
  call: Call,
  { target, claim = false }: { target?: string; claim?: boolean },
): Promise<{ workspaces: Workspace[] }> {
  if (target === undefined) {
    const { places } = await survey(call, { claim });
    return { workspaces: places.map((place) => describeWorkspace(call, place)) };
  }
  const { place, terminal } = await find(call, { target });
  return { workspaces: [describeWorkspace(call, terminal ? { ...place, terminals: [terminal] } : place)] };
}
