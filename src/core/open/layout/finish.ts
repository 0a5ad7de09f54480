// Finishes an open, a repair or a restore that was interrupted after it had made some panes.
import type { Call } from '../../context.js';
import { terminalGone } from '../../terminals/handle.js';
import { TmuxTerminal } from '../../terminals/backends/tmux.js';
import { shellWord } from '../../format/text.js';
import { workspaceKey } from '../../workspaces/identity.js';
import { installSaveHooks } from '../../workspaces/save.js';
import { type WorkspaceHandle, loadInventory } from '../../workspaces/inventory.js';
import { LayoutBuilder } from './build.js';
import { checkDirectories, type PanePlan, type SessionPlan } from './plan.js';
import { addMissing, survivorsOf } from './repair.js';
import { resumeTyping } from './resume-commands.js';
import { withRootLock } from './root-lock.js';
import { type PaneTyping, sendStartupCommands } from './startup-commands.js';
import { isUnfinished, hasOrphanedStartupCommands } from './unfinished.js';

export interface Finished {
  workspace: WorkspaceHandle;
  warnings: string[];
  /** The plan was used. */
  finished: boolean;
}

/** The layout that a terminal was being built from. A restore's panes and a plain shell need none. */
const neededFile = ({ record }: TmuxTerminal) =>
  record?.unfinished?.position === undefined ? record?.layoutFile : undefined;

/** Adds the panes that are missing, and applies the settings that come after them. */
async function completeBuild(
  build: LayoutBuilder,
  workspace: WorkspaceHandle,
  sessionId: string,
  plan: SessionPlan,
  located: Map<PanePlan, TmuxTerminal>,
): Promise<string[]> {
  const begun = [...located].filter(([, { record }]) => record?.unfinished);
  if (begun.length === 0) return [];
  for (const [pane, { pane: made }] of begun)
    build.created.set(pane, { sessionId, windowId: made.windowId, paneId: made.id });
  if (!begun.some(([, { record }]) => record?.unfinished?.by === 'open'))
    return addMissing(build, workspace, sessionId, plan);

  const head = plan.windows[0]?.panes[0];
  const first = head && build.created.get(head);
  if (!first || located.size > 1)
    return [
      ...(await addMissing(build, workspace, sessionId, plan)),
      ...(await build.finishSession(sessionId, plan)),
    ];
  checkDirectories(plan.windows);
  return build.completeSession(first, plan);
}

export function finishInterrupted(
  call: Call,
  root: string,
  planFor: (isRestore: boolean) => Promise<SessionPlan | null>,
): Promise<Finished> {
  return withRootLock(call, root, async () => {
    const before = (await loadInventory(call)).workspaces.find(
      ({ key, sessionId }) => sessionId && key === workspaceKey(root),
    );
    if (!before?.sessionId) throw terminalGone(root);
    const terminals = before.terminals.filter((terminal) => terminal instanceof TmuxTerminal);
    const unfinished = terminals.filter(isUnfinished);
    if (unfinished.length === 0) return { workspace: before, warnings: [], finished: false };

    const isRestore = unfinished.some(({ record }) => record?.unfinished?.position !== undefined);
    const plan = isRestore || unfinished.some(neededFile) ? await planFor(isRestore) : null;
    const ours = unfinished.filter((terminal) => [undefined, plan?.file].includes(neededFile(terminal)));
    const otherFiles = new Set(unfinished.filter((one) => !ours.includes(one)).map(neededFile));
    const warnings = [...otherFiles].map(
      (file) =>
        `Opening ${before.name} was interrupted. Finish it with: lmx open ${shellWord(root)} --layout ${shellWord(file ?? '')}`,
    );
    if (ours.length === 0) return { workspace: before, warnings, finished: false };

    const build = new LayoutBuilder(call, ours[0]?.record?.unfinished?.by);
    build.pinTo(before.instance ?? '');
    const located = plan ? survivorsOf(plan, terminals) : new Map<PanePlan, TmuxTerminal>();
    if (plan)
      warnings.push(
        ...(plan.warnings ?? []),
        ...(await completeBuild(build, before, before.sessionId, plan, located)),
      );
    else await installSaveHooks(call);
    const workspace = await build.placeOf(before.sessionId);
    if (!workspace) throw terminalGone(before.name);

    const earlier: PaneTyping[] = [];
    for (const terminal of ours) {
      const commands = [...located].find(([, one]) => one === terminal)?.[0].commands ?? [];
      const { from, warning } = hasOrphanedStartupCommands(terminal)
        ? await resumeTyping(call, terminal, commands)
        : {};
      if (warning) warnings.push(warning);
      earlier.push({
        record: terminal.record?.id ?? '',
        commands: from === undefined ? [] : commands,
        from: from ?? 0,
      });
    }
    return {
      workspace,
      warnings: [...new Set(warnings), ...sendStartupCommands(call, workspace, build, earlier)],
      finished: plan !== null,
    };
  });
}
