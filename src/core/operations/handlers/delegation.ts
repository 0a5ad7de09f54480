import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { planAgent } from '../../launch/agent.js';
import {
  authorizeLead,
  checkAgentCapacity,
  environmentWithLogin,
  loginNamesOf,
} from '../../launch/delegation.js';
import { launchTerminal } from '../../launch/launch.js';
import { checkArgumentSize } from '../../launch/program.js';
import { isAgent } from '../../leases/lease-state.js';
import { workspaceToLaunchIn } from '../../open/launch-target.js';
import { loadInventory } from '../../workspaces/inventory.js';
import { agentTerminalName } from '../../workspaces/scope.js';
import { addWorktreeForAgent } from '../../worktrees/for-agent.js';
import { describeLaunch } from './launch.js';

interface AgentLaunchRequest {
  agent: string;
  session: string;
  prompt?: string;
  branch?: string;
}

export async function launchAgent(
  call: Call,
  { agent, session, prompt, branch }: AgentLaunchRequest,
): ReturnType<typeof describeLaunch> {
  if (!isAgent(call.actor))
    throw new LeasemuxError('bad_input', 'Only an agent can be a lead.', 'Use lmx launch with --agent.');
  const name = agentTerminalName(call.actor, agent, session);

  // The launch repeats these checks. They come first so that a refusal opens no workspace and adds no worktree.
  const leads = await authorizeLead(call, call.cwd);
  await planAgent(call, { agent, prompt, args: [], actor: call.actor });
  checkArgumentSize(prompt ?? '', 'The prompt');
  const { workspaces } = await loadInventory(call);
  const isRunning = workspaces.some(({ terminals }) =>
    terminals.some((one) => one.name === name && !one.exited),
  );
  if (!isRunning) checkAgentCapacity(leads, workspaces);

  const own = await workspaceToLaunchIn(call, { target: `:${name}` }, null);
  // A worktree that an agent opens has no secrets, so the login comes from the lead's workspace.
  const environment = await environmentWithLogin(call, own.sessionId, await loginNamesOf(call, agent));
  const { workspace, warnings } =
    branch === undefined ? { workspace: own, warnings: [] } : await addWorktreeForAgent(call, branch);
  const result = await launchTerminal(call, workspace, { name, agent, prompt }, environment);
  return describeLaunch(call, { ...result, warnings: [...warnings, ...result.warnings] });
}
