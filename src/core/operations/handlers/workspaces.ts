import { trustedProject } from '../../config/project.js';
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import type { Workspace } from '../../shapes.js';
import { workspaceRecords } from '../../store/workspace-records.js';
import { execute } from '../../system/execute.js';
import { findProgram, isDirectory } from '../../system/files.js';
import { describeWorkspace } from '../../workspaces/describe.js';
import { openRoot } from '../../workspaces/open.js';
import { findRoot } from '../../workspaces/root.js';
import { survey } from '../../workspaces/survey.js';

interface OpenInput {
  dir?: string;
  exact?: boolean;
  plain?: boolean;
}

export interface OpenResult {
  outcome: 'created' | 'reopened' | 'restored' | 'replayed';
  workspace: Workspace;
}

const rootFor = ({ cwd, paths }: Call, { dir = '.', exact }: OpenInput) =>
  findRoot(dir, { cwd, home: paths.home, exact });

export async function open(call: Call, input: OpenInput): Promise<OpenResult> {
  const root = rootFor(call, input);
  const { outcome, place } = await openRoot(
    call,
    root,
    async () => input.plain || trustedProject(call, root),
  );
  call.note({ terminal: place.name });
  return { outcome, workspace: await describeWorkspace(call, place) };
}

open.identity = rootFor;

open.replay = async (call: Call, { workspace }: OpenResult): Promise<OpenResult> => {
  const { snapshot, places } = await survey(call);
  const hint = 'Use a new operation id to open it again.';
  if (snapshot.instance !== workspace.instance) {
    throw new LeasemuxError(
      'instance_mismatch',
      `The tmux server on which ${workspace.name} was opened has gone.`,
      hint,
    );
  }
  if (!places.some(({ sessionId, key }) => sessionId === workspace.sessionId && key === workspace.key)) {
    throw new LeasemuxError(
      'workspace_resource_changed',
      `The session that was opened for ${workspace.name} has gone.`,
      hint,
    );
  }
  return { outcome: 'replayed', workspace };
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
