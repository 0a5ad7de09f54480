import { trustedProject } from '../config/project.js';
import type { Call } from '../context.js';
import { isFailure } from '../errors.js';
import { profileCatalogue } from './catalogue.js';
import { profileWarnings } from './warnings.js';

/** The warnings for every profile and declared terminal that applies in `root`. */
export async function reviewProfiles(call: Call, root: string): Promise<string[]> {
  const catalogue = await profileCatalogue(call, root);
  const project = await trustedProject(call, root).catch((error: unknown) => {
    if (!isFailure(error, 'config_untrusted')) throw error;
  });
  const terminals = [...((await call.userFile()).terminals ?? []), ...(project?.file.terminals ?? [])];
  const ofProfiles = await Promise.all(
    catalogue.names.map((name) => profileWarnings(catalogue.resolve([name]))),
  );
  return [
    ...ofProfiles.flat(),
    ...terminals
      .filter(([, { emptyKeys }]) => emptyKeys?.includes('profile'))
      .map(([name]) => `Terminal ${name}: profile is empty, which means full access. Name a profile.`),
  ];
}
