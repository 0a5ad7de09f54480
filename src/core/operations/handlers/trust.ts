import { trustProject } from '../../config/project.js';
import type { Call } from '../../context.js';
import { lapseEdited } from '../../profiles/approvals.js';
import { rootFor } from '../../workspaces/root.js';

export async function trust(
  call: Call,
  { digest, ...where }: { dir?: string; exact?: boolean; digest?: string },
): Promise<{ outcome: 'trusted'; file: string | null; commands: string[] }> {
  const root = rootFor(call, where);
  call.note({ detail: root });
  const trusted = await trustProject(call, root, digest);
  await lapseEdited(call, root);
  return { outcome: 'trusted', ...trusted };
}
