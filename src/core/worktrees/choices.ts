// What a form for `worktree add` offers.
import { allAgents } from '../agents/catalogue.js';
import type { Call } from '../context.js';
import { profileCatalogue } from '../profiles/catalogue.js';
import { findProgram } from '../system/files.js';
import { realDirectory } from '../workspaces/root.js';
import { localName, readRefs } from './branch.js';
import { sourceCheckout } from './project-steps.js';
import { readRepository } from './repository.js';
import { branchNames, defaultStart } from './start-point.js';

export interface WorktreeChoices {
  /** The main checkout, or the bare repository. */
  repository: string;
  /** Where a new branch starts by default. Null if the repository has no commits. */
  base: string | null;
  /** Local branches, then remote ones such as `origin/main`. */
  branches: string[];
  /** The names that a new branch cannot have: those of local and remote branches, without the remote. */
  taken: string[];
  /** The coding agents that are installed. */
  agents: { name: string; acceptsPrompt: boolean; canRunUnattended: boolean }[];
  /** Those of a project file are left out until it is trusted. */
  profiles: string[];
}

export async function worktreeChoices(call: Call, { dir = '.' }: { dir?: string }): Promise<WorktreeChoices> {
  const cwd = realDirectory(dir, { cwd: call.cwd, home: call.paths.home });
  const repository = await readRepository(call, cwd);
  const refs = await readRefs(call, cwd);
  const branches = branchNames(refs);
  const installed = (await allAgents(call)).filter(({ command }) => findProgram(command, call.env));
  return {
    repository: repository.main.path,
    base: (await defaultStart(call, repository, refs, cwd))?.name ?? null,
    branches,
    taken: [...new Set(branches.map((name) => localName(refs, name)))],
    agents: installed.map(({ name, accepts_prompt: acceptsPrompt = true, unattended }) => ({
      name,
      acceptsPrompt,
      canRunUnattended: unattended !== undefined,
    })),
    profiles: (await profileCatalogue(call, await sourceCheckout(call, cwd))).names,
  };
}
