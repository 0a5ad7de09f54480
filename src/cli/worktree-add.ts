import { printable } from '../core/format/text.js';
import type { Result } from '../core/operations/table.js';

/** What `worktree add` did besides opening workspaces. Empty for a plain `open`. */
export function startText(result: Partial<Result<'worktree.add'>>): string {
  const { agents = [] } = result;
  const branches = (agents.length > 1 ? agents : [result]).flatMap(({ branch, base, baseCommit }) =>
    base && baseCommit ? `New branch ${branch} starts from ${base} (${baseCommit.slice(0, 7)}).` : [],
  );
  const terminals = agents.map(({ terminal, setup }) =>
    setup ? `${terminal} starts when ${setup} has ended.` : `The agent is in ${terminal}.`,
  );
  return [...branches, ...terminals].map((line) => printable(line)).join('\n');
}
