import { readHosts } from '../../config/hosts.js';
import { readKeymap } from '../../config/keymap.js';
import {
  preferenceNames,
  preferencesPath,
  preferenceTable,
  readStoredPreferences,
} from '../../config/preferences.js';
import { trustedLayout } from '../../config/project.js';
import type { Call } from '../../context.js';
import { isFailure } from '../../errors.js';
import { didYouMean } from '../../format/suggest.js';
import { profileCatalogue } from '../../profiles/catalogue.js';
import { reviewProfiles } from '../../profiles/review.js';
import { explainFailure } from '../../store/diagnosis.js';
import { requireJournal } from '../../store/journal.js';
import { fileSystemOf } from '../../system/file-system.js';
import { rootFor } from '../../workspaces/root.js';
import { type Finding, ok, warning } from './finding.js';

export function checkStore({ store }: Call): Finding {
  requireJournal(store);
  if (store.isDamaged()) throw explainFailure(store.path, 'its pages are malformed');
  const { kind, type = 'type unknown' } = fileSystemOf(store.path);
  if (kind === 'local') return ok(store.path);
  const found =
    kind === 'network'
      ? `${store.path} is on a network file system (${type}), so each machine has its own store`
      : `${store.path} is on a file system that may not be local (${type})`;
  if (store.usesWriteAheadLog()) {
    return warning(
      `${found}. Another process keeps its write-ahead log open, which is unsafe there.`,
      'Restart the TUIs and MCP servers that an older leasemux started.',
    );
  }
  const advice =
    kind === 'unknown' ? ' If machines share it, set XDG_STATE_HOME to a local disk on each.' : '';
  return ok(`${found}. It uses a rollback journal.${advice}`);
}

/** Other commands ignore an unknown name, because a later release may have written it. */
function preferenceWarnings({ paths, preferences }: Call): string[] {
  const unknown = Object.keys(readStoredPreferences(paths)).filter(
    (name) => name !== 'hosts' && !Object.hasOwn(preferenceTable, name),
  );
  return [
    ...unknown.map((name) => `There is no preference "${name}". ${didYouMean(name, preferenceNames)}`.trim()),
    readKeymap(preferences().keys).error ?? [],
  ]
    .flat()
    .map((text) => `${preferencesPath(paths)}: ${text}`);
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
    const warnings = [...preferenceWarnings(call), ...(await reviewProfiles(call, root))];
    if (warnings.length > 0) return warning(warnings.join(' '), 'Correct or remove these settings.');
  } catch (error) {
    if (!isFailure(error, 'config_untrusted', 'store_unavailable')) throw error;
    return warning(error.message, error.hint);
  }
  return ok(call.paths.config);
}
