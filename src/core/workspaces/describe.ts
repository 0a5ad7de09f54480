import type { Context } from '../context.js';
import type { Terminal, Workspace } from '../shapes.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { describeTerminal, statusesOf } from '../terminals/status.js';
import type { Place } from './survey.js';

function asWorkspace(place: Place, described: ReadonlyMap<TerminalHandle, Terminal>): Workspace {
  const { name, key, root, managed, running, instance, sessionId } = place;
  return {
    name,
    key,
    root,
    managed,
    running,
    instance,
    sessionId,
    terminals: place.terminals.flatMap((terminal) => described.get(terminal) ?? []),
  };
}

export async function describePlaces(
  context: Context,
  places: readonly Place[],
): Promise<{ workspaces: Workspace[]; described: Map<TerminalHandle, Terminal> }> {
  const described = new Map<TerminalHandle, Terminal>();
  for (const [terminal, reading] of await statusesOf(
    context,
    places.flatMap(({ terminals }) => terminals),
  )) {
    described.set(terminal, await describeTerminal(context, terminal, reading));
  }
  return { workspaces: places.map((place) => asWorkspace(place, described)), described };
}

export async function describeWorkspace(context: Context, place: Place): Promise<Workspace> {
  return asWorkspace(place, (await describePlaces(context, [place])).described);
}
