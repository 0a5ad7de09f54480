import type { Call } from '../../context.js';
import { LeasemuxError, messageOf } from '../../errors.js';
import { pinnedTmuxOf } from '../../launch/spawn.js';
import { TmuxTerminal } from '../../terminals/backends/tmux.js';
import { terminalGone } from '../../terminals/handle.js';
import { setSessionVariables } from '../../tmux/environment.js';
import type { Pane } from '../../tmux/snapshot.js';
import type { Command } from '../../tmux/syntax.js';
import { selectLayout, selectPane, split } from '../../tmux/windows.js';
import type { WorkspaceIdentity } from '../../workspaces/identity.js';
import { type WorkspaceHandle, loadInventory, workspaceWithSession } from '../../workspaces/inventory.js';
import { LayoutBuilder } from './build.js';
import { checkedPlan } from './check.js';
import {
  checkDirectories,
  FIRST_TERMINAL,
  type LayoutPane,
  type SessionPlan,
  type WindowPlan,
} from './plan.js';
import { withRootLock } from './root-lock.js';
import { sendStartupCommands } from './startup-commands.js';
import { withWorkspaceVariables } from './variables.js';

interface Repaired {
  workspace: WorkspaceHandle;
  warnings: string[];
}

type Located = Pick<Pane, 'id' | 'windowId'>;

/** Maps the planned panes to the terminals that exist. A terminal with a planned pane's name counts as that pane. */
export function existingPanes(
  { windows }: SessionPlan,
  terminals: readonly TmuxTerminal[],
): Map<LayoutPane, TmuxTerminal> {
  return new Map(
    windows
      .flatMap(({ panes }) => panes)
      .flatMap((plan): [LayoutPane, TmuxTerminal][] => {
        const key = plan.position ?? plan.record?.declaredPane;
        const keyOfTerminal = ({ record }: TmuxTerminal) =>
          plan.position === undefined ? record?.declaredPane : record?.unfinished?.position;
        const terminal =
          terminals.find((one) => key !== undefined && keyOfTerminal(one) === key) ??
          terminals.find(
            ({ pane, record }) =>
              plan.name !== '' && pane.name === plan.name && !record?.unfinished?.position,
          );
        return terminal ? [[plan, terminal]] : [];
      }),
  );
}

/**
 * The shell from `open --plain` has the default name of a layout's first pane, but has not run that pane's commands.
 * Removing the name from the plan keeps the two apart.
 */
function withoutPlainShellName(plan: SessionPlan, terminals: readonly TmuxTerminal[]): SessionPlan {
  if (!terminals.some(({ pane, record }) => pane.name === FIRST_TERMINAL && !record?.declaredPane))
    return plan;
  const isDistinct = ({ name, position, commands, program }: LayoutPane) =>
    position === undefined && name === FIRST_TERMINAL && (commands.length > 0 || program.argv.length > 0);
  const windows = plan.windows.map((window) => ({
    ...window,
    panes: window.panes.map((pane) => (isDistinct(pane) ? { ...pane, name: '' } : pane)),
  }));
  return { ...plan, windows };
}

/** Adds each missing pane next to its declared neighbour. Returns the commands that reapply the window's layout. */
async function refillWindow(
  builder: LayoutBuilder,
  window: WindowPlan,
  located: Map<LayoutPane, Located>,
  present: readonly Pane[],
): Promise<Command[]> {
  const changed = new Set(window.panes.flatMap((pane) => builder.created.get(pane)?.windowId ?? []));
  for (const [position, pane] of window.panes.entries()) {
    if (located.has(pane)) continue;
    const previous = window.panes[position - 1];
    const neighbour = previous
      ? located.get(previous)
      : window.panes.flatMap((one) => located.get(one) ?? [])[0];
    if (!neighbour) continue;
    const { id, windowId } = neighbour;
    const active = present.find((one) => one.windowId === windowId && one.active);
    await builder.createPanes([
      [
        // Tiling makes room for the split. It is harmless here, because the final layout is applied afterwards.
        ...(window.layout || builder.isCreating(window) ? [selectLayout(windowId, 'tiled')] : []),
        ...split(windowId, builder.prepare(pane), { paneId: id, before: !previous }),
        ...(active ? [selectPane(active.id)] : []),
      ],
    ]);
    located.set(pane, { id: builder.created.get(pane)?.paneId ?? id, windowId });
    changed.add(windowId);
  }
  const { layout } = window;
  return layout ? [...changed].map((windowId) => selectLayout(windowId, layout)) : [];
}

export async function addMissingPanes(
  builder: LayoutBuilder,
  workspace: WorkspaceHandle,
  sessionId: string,
  declared: SessionPlan,
): Promise<string[]> {
  const terminals = workspace.terminals.filter((terminal) => terminal instanceof TmuxTerminal);
  const plan = withoutPlainShellName(declared, terminals);
  const located = new Map<LayoutPane, Located>(
    [...existingPanes(plan, terminals)].map(([one, { pane }]) => [one, pane]),
  );
  for (const pane of located.keys()) if (!builder.created.has(pane)) builder.kept.add(pane);
  checkDirectories(plan.windows.map(({ panes }) => ({ panes: panes.filter((pane) => !located.has(pane)) })));
  const missingWindows = plan.windows.filter(({ panes }) => !panes.some((pane) => located.has(pane)));
  const layoutCommands: Command[] = [];
  const problems: string[] = [];
  // The panes that were created must still get their commands, so a partial failure is only a warning.
  try {
    if (missingWindows.length > 0) await builder.addWindows(sessionId, missingWindows);
    for (const window of plan.windows.filter((one) => !missingWindows.includes(one)))
      layoutCommands.push(
        ...(await refillWindow(
          builder,
          window,
          located,
          terminals.map(({ pane }) => pane),
        )),
      );
  } catch (error) {
    if (builder.created.size === 0) {
      throw new LeasemuxError(
        'launch_failed',
        `Could not repair ${workspace.name}: ${messageOf(error)}.`,
        'Make room in the window, and try again.',
      );
    }
    problems.push(`Some panes could not be recreated: ${messageOf(error)}`);
  }
  return [
    ...problems,
    ...(await builder.tryCommands([
      ...layoutCommands,
      ...plan.windows
        .filter((window) => builder.isCreating(window))
        .flatMap((window) => builder.finishingCommands(window)),
    ])),
  ];
}

/** Recreates the declared panes that a running workspace has lost. Other panes and the focus are unchanged. */
export async function repairWorkspace(
  call: Call,
  identity: WorkspaceIdentity,
  loadPlan: () => Promise<SessionPlan | null>,
): Promise<Repaired> {
  const builder = new LayoutBuilder(call, 'repair');
  const { root } = identity;
  return withRootLock(call, identity, async () => {
    const layout = await loadPlan().then((loaded) => loaded && checkedPlan(call, loaded));
    const plan = await withWorkspaceVariables(call, identity, layout ?? { windows: [] });
    const before = workspaceWithSession(await loadInventory(call), identity.key);
    if (!before?.sessionId) throw terminalGone(root);
    const errors = await setSessionVariables(
      pinnedTmuxOf(call, before),
      before.sessionId,
      plan.variables ?? {},
    );
    if (!layout)
      return {
        workspace: before,
        warnings: [...errors, `${root} declares no windows, so no panes were repaired.`],
      };
    builder.pinTo(before.instance ?? '');
    const repairWarnings = await addMissingPanes(builder, before, before.sessionId, plan);
    const after = await builder.loadWorkspace(before.sessionId);
    if (!after) throw terminalGone(before.name);
    return {
      workspace: after,
      warnings: [
        ...(plan.warnings ?? []),
        ...errors,
        ...repairWarnings,
        ...(await sendStartupCommands(call, after, builder)),
      ],
    };
  });
}
