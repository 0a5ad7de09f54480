import type { Call } from '../../context.js';
import { LeasemuxError, messageOf } from '../../errors.js';
import { terminalGone } from '../../terminals/handle.js';
import { TmuxTerminal } from '../../terminals/backends/tmux.js';
import type { Pane } from '../../tmux/snapshot.js';
import type { Command } from '../../tmux/syntax.js';
import { selectLayout, selectPane, split } from '../../tmux/windows.js';
import { workspaceKey } from '../../workspaces/identity.js';
import { type WorkspaceHandle, loadInventory } from '../../workspaces/inventory.js';
import { LayoutBuilder } from './build.js';
import { checkedPlan } from './check.js';
import {
  checkDirectories,
  FIRST_TERMINAL,
  type PanePlan,
  type SessionPlan,
  type WindowPlan,
} from './plan.js';
import { withRootLock } from './root-lock.js';
import { sendStartupCommands } from './startup-commands.js';

interface Repaired {
  workspace: WorkspaceHandle;
  warnings: string[];
}

type Located = Pick<Pane, 'id' | 'windowId'>;

/** The declared panes that are there. A terminal that has taken a pane's name stands in for it. */
export function survivorsOf(
  { windows }: SessionPlan,
  terminals: readonly TmuxTerminal[],
): Map<PanePlan, TmuxTerminal> {
  return new Map(
    windows
      .flatMap(({ panes }) => panes)
      .flatMap((plan): [PanePlan, TmuxTerminal][] => {
        const key = plan.position ?? plan.record?.declaredPane;
        const keyOfTerminal = ({ record }: TmuxTerminal) =>
          plan.position === undefined ? record?.declaredPane : record?.unfinished?.position;
        const terminal =
          terminals.find((one) => key !== undefined && keyOfTerminal(one) === key) ??
          terminals.find(({ pane, record }) => pane.name === plan.name && !record?.unfinished?.position);
        return terminal ? [[plan, terminal]] : [];
      }),
  );
}

/** A plain open's shell has the name that a layout's first pane gets, but has not run that pane's commands. */
function besidePlainShell(plan: SessionPlan, terminals: readonly TmuxTerminal[]): SessionPlan {
  if (!terminals.some(({ pane, record }) => pane.name === FIRST_TERMINAL && !record?.declaredPane))
    return plan;
  const isDistinct = ({ name, position, commands, program }: PanePlan) =>
    position === undefined && name === FIRST_TERMINAL && (commands.length > 0 || program.argv.length > 0);
  const windows = plan.windows.map((window) => ({
    ...window,
    panes: window.panes.map((pane) => (isDistinct(pane) ? { ...pane, name: undefined } : pane)),
  }));
  return { ...plan, windows };
}

/** Puts each missing pane of a window beside its declared neighbour. Returns what lays the window out again. */
async function refill(
  build: LayoutBuilder,
  window: WindowPlan,
  located: Map<PanePlan, Located>,
  present: readonly Pane[],
): Promise<Command[]> {
  const changed = new Set(window.panes.flatMap((pane) => build.created.get(pane)?.windowId ?? []));
  for (const [position, pane] of window.panes.entries()) {
    if (located.has(pane)) continue;
    const previous = window.panes[position - 1];
    const neighbour = previous
      ? located.get(previous)
      : window.panes.flatMap((one) => located.get(one) ?? [])[0];
    if (!neighbour) continue;
    const { id, windowId } = neighbour;
    const active = present.find((one) => one.windowId === windowId && one.active);
    await build.make([
      [
        // A declared layout, or a new window's, is applied afterwards, so making room first spoils nothing.
        ...(window.layout || build.isMaking(window) ? [selectLayout(windowId, 'tiled')] : []),
        ...split(windowId, build.prepare(pane), { paneId: id, before: !previous }),
        ...(active ? [selectPane(active.id)] : []),
      ],
    ]);
    located.set(pane, { id: build.created.get(pane)?.paneId ?? id, windowId });
    changed.add(windowId);
  }
  const { layout } = window;
  return layout ? [...changed].map((windowId) => selectLayout(windowId, layout)) : [];
}

export async function addMissing(
  build: LayoutBuilder,
  workspace: WorkspaceHandle,
  sessionId: string,
  declared: SessionPlan,
): Promise<string[]> {
  const terminals = workspace.terminals.filter((terminal) => terminal instanceof TmuxTerminal);
  const plan = besidePlainShell(declared, terminals);
  const located = new Map<PanePlan, Located>(
    [...survivorsOf(plan, terminals)].map(([one, { pane }]) => [one, pane]),
  );
  for (const pane of located.keys()) if (!build.created.has(pane)) build.kept.add(pane);
  checkDirectories(plan.windows.map(({ panes }) => ({ panes: panes.filter((pane) => !located.has(pane)) })));
  const gone = plan.windows.filter(({ panes }) => !panes.some((pane) => located.has(pane)));
  const finishing: Command[] = [];
  const problems: string[] = [];
  // What did come back must still get its commands, so a failure is only a warning.
  try {
    if (gone.length > 0) await build.addWindows(sessionId, gone);
    for (const window of plan.windows.filter((one) => !gone.includes(one)))
      finishing.push(
        ...(await refill(
          build,
          window,
          located,
          terminals.map(({ pane }) => pane),
        )),
      );
  } catch (error) {
    if (build.created.size === 0) {
      throw new LeasemuxError(
        'launch_failed',
        `Could not repair ${workspace.name}: ${messageOf(error)}.`,
        'Make room in the window, and try again.',
      );
    }
    problems.push(`Not every pane came back: ${messageOf(error)}`);
  }
  return [
    ...problems,
    ...(await build.try([
      ...finishing,
      ...plan.windows.filter((window) => build.isMaking(window)).flatMap((window) => build.finishing(window)),
    ])),
  ];
}

/** Brings back the declared panes that a running workspace has lost. The others, and the focus, stay as they are. */
export async function repair(
  call: Call,
  root: string,
  planFor: () => Promise<SessionPlan | null>,
): Promise<Repaired> {
  const build = new LayoutBuilder(call, 'repair');
  return withRootLock(call, root, async () => {
    const plan = await planFor().then((given) => given && checkedPlan(call, given));
    const before = (await loadInventory(call)).workspaces.find(
      ({ key, sessionId }) => sessionId && key === workspaceKey(root),
    );
    if (!before?.sessionId) throw terminalGone(root);
    if (!plan)
      return { workspace: before, warnings: [`${root} declares no windows, so no panes were repaired.`] };
    build.pinTo(before.instance ?? '');
    const complaints = await addMissing(build, before, before.sessionId, plan);
    const after = await build.placeOf(before.sessionId);
    if (!after) throw terminalGone(before.name);
    return {
      workspace: after,
      warnings: [...(plan.warnings ?? []), ...complaints, ...sendStartupCommands(call, after, build)],
    };
  });
}
