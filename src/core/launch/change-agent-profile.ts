import type { Call } from '../context.js';
import { profileCatalogue } from '../profiles/catalogue.js';
import { profileWarnings } from '../profiles/warnings.js';
import { withLock } from '../store/queues.js';
import { loadInventory } from '../workspaces/inventory.js';
import { rootFor } from '../workspaces/root.js';
import { launchLock } from './locks.js';
import { agentsTerminals, profileInUse } from './profile.js';

/** Returns the profile's warnings now, because later they would reach only agents. */
export async function changeAgentProfile(
  call: Call,
  profile: string,
  write: () => Promise<unknown>,
): Promise<string[]> {
  const warnings = profile
    ? await profileWarnings((await profileCatalogue(call, rootFor(call))).resolve([profile]))
    : [];
  // Hold the launch lock, so that no terminal starts between the check and the change.
  await withLock(call, launchLock(call), async () => {
    const open = call.tmux.isInstalled
      ? agentsTerminals((await loadInventory(call, { claim: false })).workspaces)
      : [];
    if (open.length > 0 && profile !== call.preferences().agent_profile)
      throw profileInUse('agent_profile', open);
    await write();
  });
  return warnings;
}
