import { allAgents } from '../../agents/catalogue.js';
import { trustedProject } from '../../config/project.js';
import type { Call } from '../../context.js';
import { isFailure } from '../../errors.js';
import { shellLine } from '../../format/text.js';
import { profileCatalogue } from '../../profiles/catalogue.js';
import { findProgram } from '../../system/files.js';
import { resolveTarget, type TargetRef } from '../../workspaces/resolve.js';

export interface Launchable {
  terminals: { name: string; command: string }[];
  /** Only those that are installed. */
  agents: { name: string; acceptsPrompt: boolean; canRunUnattended: boolean }[];
  profiles: string[];
  /** The project file is not trusted, so its terminals and profiles are left out. */
  untrusted: boolean;
}

export async function launchable(call: Call, ref: TargetRef): Promise<Launchable> {
  const { root } = (await resolveTarget(call, ref, 'session')).workspace;
  let untrusted = false;
  const project = await (root === null ? Promise.resolve(null) : trustedProject(call, root)).catch(
    (error: unknown) => {
      if (!isFailure(error, 'config_untrusted')) throw error;
      untrusted = true;
    },
  );
  const declared = new Map([
    ...((await call.userFile()).terminals ?? []),
    ...(project?.file.terminals ?? []),
  ]);
  return {
    terminals: [...declared].map(([name, { command = 'bash', args = [] }]) => ({
      name,
      command: `${command} ${shellLine(args)}`.trim(),
    })),
    agents: (await allAgents(call))
      .filter(({ command }) => findProgram(command, call.env))
      .map(({ name, accepts_prompt: acceptsPrompt = true, unattended }) => ({
        name,
        acceptsPrompt,
        canRunUnattended: unattended !== undefined,
      })),
    profiles: (await profileCatalogue(call, root ?? call.paths.home)).names,
    untrusted,
  };
}
