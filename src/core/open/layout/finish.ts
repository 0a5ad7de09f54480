// Finishes an open, repair or restore that was interrupted after creating some of its panes.
import type { Call } from '../../context.js';
import { shellWord } from '../../format/text.js';
import { TmuxTerminal } from '../../terminals/backends/tmux.js';
import { terminalGone } from '../../terminals/handle.js';
import type { WorkspaceIdentity } from '../../workspaces/identity.js';
import { type WorkspaceHandle, loadInventory, workspaceWithSession } from '../../workspaces/inventory.js';
import { installSaveHooks } from '../../workspaces/save.js';
import { LayoutBuilder } from './build.js';
import { checkDirectories, type LayoutPane, type SessionPlan } from './plan.js';
import { addMissingPanes, existingPanes } from './repair.js';
import { resumeStartupCommands } from './resume-commands.js';
import { withRootLock } from './root-lock.js';
import { type RemainingCommands, sendStartupCommands } from './startup-commands.js';
import { isUnfinished, hasOrphanedStartupCommands } from './unfinished.js';
import { withWorkspaceVariables } from './variables.js';

export interface Finished {
  workspace: WorkspaceHandle;
  warnings: string[];
  /** Whether the plan was used. */
  finished: boolean;
}

/** The layout file that a terminal was being built from. Restored panes and plain shells need none. */
const neededFile = ({ record }: TmuxTerminal) =>
  record?.unfinished?.position === undefined ? record?.layoutFile : undefined;

/** Adds the panes that are missing, and applies the settings that come after them. */
async function completeBuild(
  builder: LayoutBuilder,
  workspace: WorkspaceHandle,
  sessionId: string,
  plan: SessionPlan,
  located: Map<LayoutPane, TmuxTerminal>,
): Promise<string[]> {
  const started = [...located].filter(([, { record }]) => record?.unfinished);
  if (started.length === 0) return [];
  builder.onBuilt = plan.onBuilt;
  for (const [pane, { pane: existing }] of started)
    builder.created.set(pane, { sessionId, windowId: existing.windowId, paneId: existing.id });
  if (!started.some(([, { record }]) => record?.unfinished?.by === 'open'))
    return addMissingPanes(builder, workspace, sessionId, plan);

  const head = plan.windows[0]?.panes[0];
  const first = head && builder.created.get(head);
  if (!first || located.size > 1)
    return [
      ...(await addMissingPanes(builder, workspace, sessionId, plan)),
      ...(await builder.finishSession(sessionId, plan)),
    ];
  checkDirectories(plan.windows);
  return builder.completeSession(first, plan);
}

export function finishInterrupted(
  call: Call,
  identity: WorkspaceIdentity,
  loadPlan: (isRestore: boolean) => Promise<SessionPlan | null>,
): Promise<Finished> {
  const { root } = identity;
  return withRootLock(call, identity, async () => {
    const before = workspaceWithSession(await loadInventory(call), identity.key);
    if (!before?.sessionId) throw terminalGone(root);
    const terminals = before.terminals.filter((terminal) => terminal instanceof TmuxTerminal);
    const unfinished = terminals.filter(isUnfinished);
    if (unfinished.length === 0) return { workspace: before, warnings: [], finished: false };

    const isRestore = unfinished.some(({ record }) => record?.unfinished?.position !== undefined);
    const loaded = isRestore || unfinished.some(neededFile) ? await loadPlan(isRestore) : null;
    const plan = loaded && (await withWorkspaceVariables(call, identity, loaded));
    const resumable = unfinished.filter((terminal) => [undefined, plan?.file].includes(neededFile(terminal)));
    const otherFiles = new Set(unfinished.filter((one) => !resumable.includes(one)).map(neededFile));
    const warnings = [...otherFiles].map(
      (file) =>
        `Opening ${before.name} was interrupted. To finish, run: lmx open ${shellWord(root)} --layout ${shellWord(file ?? '')}`,
    );
    if (resumable.length === 0) return { workspace: before, warnings, finished: false };

    const builder = new LayoutBuilder(call, resumable[0]?.record?.unfinished?.by);
    builder.pinTo(before.instance ?? '');
    const located = plan ? existingPanes(plan, terminals) : new Map<LayoutPane, TmuxTerminal>();
    if (plan)
      warnings.push(
        ...(plan.warnings ?? []),
        ...(await completeBuild(builder, before, before.sessionId, plan, located)),
      );
    else await installSaveHooks(call);
    const workspace = await builder.loadWorkspace(before.sessionId);
    if (!workspace) throw terminalGone(before.name);

    const remaining: RemainingCommands[] = [];
    for (const terminal of resumable) {
      const commands = [...located].find(([, one]) => one === terminal)?.[0].commands ?? [];
      const { from, warning } = hasOrphanedStartupCommands(terminal)
        ? await resumeStartupCommands(call, terminal, commands)
        : {};
      if (warning) warnings.push(warning);
      remaining.push({
        record: terminal.record?.id ?? '',
        commands: from === undefined ? [] : commands,
        from: from ?? 0,
      });
    }
    return {
      workspace,
      warnings: [...new Set(warnings), ...(await sendStartupCommands(call, workspace, builder, remaining))],
      finished: plan !== null,
    };
  });
}
