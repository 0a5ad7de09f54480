import type { Call } from '../../context.js';
import { workspaceVariables } from '../../launch/workspace-variables.js';
import type { WorkspaceIdentity } from '../../workspaces/identity.js';
import type { SessionPlan } from './plan.js';

/** Gives the project's `env:` and `ports:` to the plan's script and panes, and to the panes that are added later. */
export async function withWorkspaceVariables(
  call: Call,
  identity: WorkspaceIdentity,
  plan: SessionPlan,
): Promise<SessionPlan> {
  const inherited = await workspaceVariables(call, identity);
  if (Object.keys(inherited).length === 0) return plan;
  const { script, variables, windows } = plan;
  return {
    ...plan,
    script: script && { ...script, env: { ...inherited, ...script.env } },
    variables: { ...inherited, ...variables },
    windows: windows.map((window) => ({
      ...window,
      panes: window.panes.map((pane) => ({ ...pane, inherited })),
    })),
  };
}
