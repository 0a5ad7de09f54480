import type { Context } from '../context.js';
import type { TerminalHandle } from '../terminals/handle.js';
import type { observe } from '../terminals/status/observe.js';
import { describeTerminal, statusesOf } from '../terminals/status/status.js';
import type { Terminal, Workspace } from '../types.js';
import { checkoutOf } from './checkout.js';
import type { WorkspaceHandle } from './inventory.js';

function asWorkspace(
  workspace: WorkspaceHandle,
  described: ReadonlyMap<TerminalHandle, Terminal>,
): Workspace {
  const { name, key, root, managed, running, instance, sessionId } = workspace;
  return {
    name,
    key,
    root,
    managed,
    running,
    instance,
    sessionId,
    git: root === null ? null : checkoutOf(root),
    terminals: workspace.terminals.flatMap((terminal) => described.get(terminal) ?? []),
  };
}

/** Places each worktree directly after its main checkout, if that is in the list. */
function byRepository(workspaces: Workspace[]): Workspace[] {
  const roots = new Set(workspaces.map(({ root }) => root));
  const mainOf = ({ root, git }: Workspace) =>
    git && git.repository !== root && roots.has(git.repository) ? git.repository : undefined;
  const linked = workspaces.filter(mainOf);
  const mains = workspaces.filter((workspace) => !mainOf(workspace));
  // Several workspaces can share a main checkout, and its worktrees are listed once.
  const lastIn = new Map(mains.map((main) => [main.root, main]));
  return mains.flatMap((main) => [
    main,
    ...linked.filter((workspace) => mainOf(workspace) === main.root && lastIn.get(main.root) === main),
  ]);
}

export async function describeWorkspaces(
  context: Context,
  workspaces: readonly WorkspaceHandle[],
  observeTerminals?: typeof observe,
): Promise<{ workspaces: Workspace[]; described: Map<TerminalHandle, Terminal> }> {
  const described = new Map<TerminalHandle, Terminal>();
  for (const [terminal, status] of await statusesOf(
    context,
    workspaces.flatMap(({ terminals }) => terminals),
    observeTerminals,
  )) {
    described.set(terminal, await describeTerminal(context, terminal, status));
  }
  return {
    workspaces: byRepository(workspaces.map((workspace) => asWorkspace(workspace, described))),
    described,
  };
}

export async function describeWorkspace(context: Context, workspace: WorkspaceHandle): Promise<Workspace> {
  return asWorkspace(workspace, (await describeWorkspaces(context, [workspace])).described);
}
