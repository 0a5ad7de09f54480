import { readHosts } from '../../config/hosts.js';
import { trustedLayout } from '../../config/project.js';
import type { Call } from '../../context.js';
import { isFailure } from '../../errors.js';
import { profileCatalogue } from '../../profiles/catalogue.js';
import { reviewProfiles } from '../../profiles/review.js';
import { explainFailure } from '../../store/diagnosis.js';
import { requireJournal } from '../../store/journal.js';
import { rootFor } from '../../workspaces/root.js';
import { type Finding, ok, warning } from './finding.js';

export function checkStore({ store }: Call): Finding {
  requireJournal(store);
  if (store.isDamaged()) throw explainFailure(store.path, 'its pages are malformed');
  return ok(store.path);
}

/** Checks the user's configuration files and those of the current project. */
export async function checkConfig(call: Call): Promise<Finding> {
  const { agent_profile: ceiling } = call.preferences();
  readHosts(call.paths);
  await call.userFile();
  const root = rootFor(call);
  try {
    await trustedLayout(call, root);
    if (ceiling) (await profileCatalogue(call, root)).resolve([ceiling]);
    const warnings = await reviewProfiles(call, root);
    if (warnings.length > 0) return warning(warnings.join(' '), 'Correct or remove these settings.');
  } catch (error) {
    if (!isFailure(error, 'config_untrusted', 'store_unavailable')) throw error;
    return warning(error.message, error.hint);
  }
  return ok(call.paths.config);
}
