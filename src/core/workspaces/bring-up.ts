import { trustedProject } from '../config/project.js';
import type { Call } from '../context.js';
import { appendEvent } from '../store/journal.js';
import { type SavedWorkspace, savedWorkspaces, saveWorkspace } from '../store/saved-workspaces.js';
import { workspaceRecords } from '../store/workspace-records.js';
import { keyOf } from './identity.js';
import type { SessionPlan } from './layout/plan.js';
import { freeNames, openRoot } from './open.js';
import { keepSaved, saveAll } from './restore/save.js';
import { type Place, stoppedPlace, survey } from './survey.js';

export interface BroughtUp {
  outcome: 'created' | 'reopened' | 'restored';
  place: Place;
  warnings: string[];
}

const savedAs = ({ store }: Call, key: string) => savedWorkspaces(store).find((saved) => saved.key === key);

async function restorable(call: Call, key: string): Promise<SavedWorkspace | undefined> {
  if (!savedAs(call, key)) return undefined;
  // It may have been closed on purpose a moment ago, before tmux's hook has said so.
  await saveAll(call, { forgets: true });
  return workspaceRecords(call.store).some((record) => record.key === key && !record.closed)
    ? savedAs(call, key)
    : undefined;
}

/** Finds the workspace's session, or restores it as it was saved, or makes it from `planFor`. */
export async function bringUp(
  call: Call,
  root: string,
  planFor: () => Promise<SessionPlan | null>,
): Promise<BroughtUp> {
  const key = keyOf(root);
  let restored: SavedWorkspace | undefined;
  const opened = await openRoot(call, root, async () => {
    restored = await restorable(call, key);
    if (!restored) return planFor();
    saveWorkspace(call.store, { ...restored, restoring: true });
    return (await import('./restore/plan.js')).restoringPlan(call, root, restored);
  });
  if (restored) saveWorkspace(call.store, { ...restored, restoring: false });

  const hasStubs = opened.place.terminals.some(({ record }) => record?.standsFor);
  if (opened.outcome === 'reopened' && !hasStubs) return opened;
  const warnings = hasStubs
    ? await (await import('./restore/relaunch.js')).relaunchAll(call, opened.place)
    : [];
  const place = (await keepSaved(call)).find((one) => one.key === key) ?? opened.place;
  return {
    outcome: restored ? 'restored' : opened.outcome,
    place,
    warnings: [...opened.warnings, ...warnings],
  };
}

/** An agent's workspace, opened when first needed. The headless backend has no session to open. */
export async function placeForAgent(call: Call, root: string): Promise<Place> {
  const key = keyOf(root);
  const seen = await survey(call);
  const found = seen.places.find((one) => one.key === key && (one.sessionId || call.backend === 'pty'));
  if (found) return found;
  if (call.backend === 'pty') return stoppedPlace({ key, root, name: freeNames(seen, root, key)[0] ?? key });
  // No layout: its commands would run outside the agent's sandbox, on files that the agent can change.
  const { place, outcome } = await bringUp(call, root, () => trustedProject(call, root).then(() => null));
  appendEvent(call.store, { actor: call.actor, action: 'open', terminal: place.name, outcome, fence: null });
  return place;
}
