import { trustProject } from '../../config/project.js';
import type { Call } from '../../context.js';
import { isFailure } from '../../errors.js';
import { expireEditedApprovals } from '../../profiles/approvals.js';
import { reviewProfiles } from '../../profiles/review.js';
import { rootFor } from '../../workspaces/root.js';

export async function trust(
  call: Call,
  { digest, ...where }: { dir?: string; exact?: boolean; digest?: string },
): Promise<{ outcome: 'trusted'; file: string | null; commands: string[]; warnings: string[] }> {
  const root = rootFor(call, where);
  call.note({ detail: root });
  const trusted = await trustProject(call, root, digest);
  await expireEditedApprovals(call, root);
  // The project file is already trusted, so an error in the user's configuration is only a warning.
  const warnings = await reviewProfiles(call, root).catch((error: unknown) => {
    if (!isFailure(error)) throw error;
    return [`${error.message} ${error.hint}`];
  });
  return { outcome: 'trusted', ...trusted, warnings };
}
