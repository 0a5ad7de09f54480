// Which commands a worktree's check runs. Nothing that an agent can write takes part in the decision.
import { join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { lastTrustedFile, trustedProject } from '../config/project.js';
import type { Call } from '../context.js';
import { isFailure } from '../errors.js';
import type { ReviewedCheckout } from '../review/checkout.js';
import { PERSON } from '../types.js';
import type { CheckCommand } from '../worktrees/check-record.js';
import { readRecord } from '../worktrees/record.js';

export interface DeclaredCheck {
  command: CheckCommand | undefined;
  warnings: string[];
}

async function checkIn(call: Call, { repository, worktree }: ReviewedCheckout, folder: string) {
  const root = join(worktree.path, folder);
  const main = repository.main.isBare ? null : await trustedProject(call, join(repository.main.path, folder));
  const last = (await lastTrustedFile(call, root))?.check;
  const own = await trustedProject({ ...call, actor: PERSON }, root).then(
    (project) => ({ commands: project?.file.check, error: undefined }),
    (error: unknown) => {
      if (!isFailure(error)) throw error;
      return { commands: undefined, error };
    },
  );
  // An agent could bring back an older trusted version, so the worktree's own file counts only if it is the latest.
  const isLatest = own.commands !== undefined && isDeepStrictEqual(own.commands, last);
  const commands = (isLatest || !main ? last : main.file.check) ?? [];
  if (own.error && commands.length === 0 && !main) throw own.error;
  const ignored = `The project file in ${root} has changes that you have not trusted, so they do not apply to the check.`;
  return { commands, warnings: own.error ? [ignored] : [] };
}

/** The check of the project file at the top, or else that of the package that it was added from, or of an open one. */
export async function declaredCheck(call: Call, checkout: ReviewedCheckout): Promise<DeclaredCheck> {
  const { worktree, workspaces } = checkout;
  const packages = workspaces.flatMap(({ root }) => (root && relative(worktree.path, root)) || []);
  const warnings: string[] = [];
  for (const folder of new Set(['.', readRecord(call, worktree.path)?.folder ?? '.', ...packages.sort()])) {
    const found = await checkIn(call, checkout, folder);
    warnings.push(...found.warnings);
    if (found.commands.length > 0) return { command: { commands: found.commands, folder }, warnings };
  }
  return { command: undefined, warnings };
}
