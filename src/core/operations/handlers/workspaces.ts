import { resolve } from 'node:path';
import type { LayoutFile } from '../../config/layout/file.js';
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import type { Workspace } from '../../types.js';
import { workspaceRecords } from '../../store/workspace-records.js';
import { execute } from '../../system/execute.js';
import { findProgram, isDirectory } from '../../system/files.js';
import { openWorkspace } from '../../open/open.js';
import { describeWorkspace } from '../../workspaces/describe.js';
import { declaredPlan, namedLayoutFile, namedPlan, ownDirectory } from '../../open/layout/declared.js';
import { repair } from '../../open/layout/repair.js';
import { rootFor } from '../../workspaces/root.js';
import { loadInventory } from '../../workspaces/inventory.js';

interface OpenInput {
  dir?: string;
  exact?: boolean;
  plain?: boolean;
  layout?: string;
  repair?: boolean;
}

export interface OpenResult {
  outcome: 'created' | 'reopened' | 'restored' | 'replayed';
  workspace: Workspace;
  warnings: string[];
}

export async function open(call: Call, input: OpenInput): Promise<OpenResult> {
  if (input.plain && (input.layout !== undefined || input.repair)) {
    throw new LeasemuxError(
      'bad_input',
      `--plain does without a layout, and ${input.repair ? '--repair' : '--layout'} needs one.`,
      'Leave one of them out.',
    );
  }
  const file = input.layout === undefined ? null : await namedLayoutFile(call, input.layout);
  // A file from ~/.tmuxinator or ~/.tmuxp is used from anywhere, and says itself where its project is.
  const dir = input.dir ?? (file ? ownDirectory(call, file) : undefined);
  const root = rootFor(call, { ...input, dir });
  const openIt = () => openAt(call, root, input, file);
  return input.repair ? (await import('../../worktrees/pending-steps.js')).repairWorktree(call, root, openIt) : openIt();
}

async function openAt(
  call: Call,
  root: string,
  input: OpenInput,
  file: LayoutFile | null,
): Promise<OpenResult> {
  const planFor = async () =>
    file ? namedPlan(call, root, file) : input.plain ? null : declaredPlan(call, root);

  const opened = await openWorkspace(call, root, planFor);
  const wasOpen = opened.outcome !== 'created';
  const { workspace, warnings } = wasOpen && input.repair ? await repair(call, root, planFor) : opened;
  if (wasOpen && file && !input.repair && !opened.finished)
    warnings.push(
      `${workspace.name} was ${opened.outcome}, so ${file.path} was not used. Add its panes with --repair.`,
    );
  call.note({ terminal: workspace.name });
  return { outcome: opened.outcome, workspace: await describeWorkspace(call, workspace), warnings };
}

open.identity = (call: Call, input: OpenInput) => {
  const root = rootFor(call, input);
  return input.layout || input.repair
    ? [root, input.layout && resolve(call.cwd, input.layout), input.repair]
    : root;
};

open.replay = async (call: Call, { workspace }: OpenResult): Promise<OpenResult> => {
  const { snapshot, workspaces } = await loadInventory(call);
  const hint = 'Use a new operation id to open it again.';
  if (snapshot.instance !== workspace.instance) {
    throw new LeasemuxError(
      'instance_mismatch',
      `The tmux server on which ${workspace.name} was opened has gone.`,
      hint,
    );
  }
  if (!workspaces.some(({ sessionId, key }) => sessionId === workspace.sessionId && key === workspace.key)) {
    throw new LeasemuxError(
      'workspace_resource_changed',
      `The session that was opened for ${workspace.name} has gone.`,
      hint,
    );
  }
  return { outcome: 'replayed', workspace, warnings: [] };
};

export async function directories({ store, env }: Call): Promise<{ recent: string[]; frequent: string[] }> {
  const recent = workspaceRecords(store).map(({ root }) => root);
  const zoxide = findProgram('zoxide', env);
  const listing = zoxide ? (await execute(zoxide, ['query', '--list'], { env, timeoutMs: 2000 })).stdout : '';
  return {
    recent: recent.filter(isDirectory),
    frequent: listing.split('\n').filter((line) => line.startsWith('/')),
  };
}
