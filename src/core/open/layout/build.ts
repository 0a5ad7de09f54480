import type { Call } from '../../context.js';
import { addTerminalRecord, removeTerminalRecord } from '../../store/terminal-records.js';
import { randomHex } from '../../system/digest.js';
import { foldersOf, removeFolders } from '../../terminals/folders.js';
import { isShell, recordFieldsFor, startArgv } from '../../launch/program.js';
import { beginTyping } from '../../terminals/input/startup-progress.js';
import { setSessionVariables } from '../../tmux/environment.js';
import type { Tmux } from '../../tmux/gateway.js';
import { PinnedTmux } from '../../tmux/pinned.js';
import { type Created, markPane, type PaneSpec } from '../../tmux/spawn.js';
import type { Command } from '../../tmux/syntax.js';
import * as windows from '../../tmux/windows.js';
import { savingHooksFor } from '../../workspaces/save.js';
import { type WorkspaceHandle, loadInventory } from '../../workspaces/inventory.js';
import type { PanePlan, SessionPlan, WindowPlan } from './plan.js';

/** More would leave each pane under three lines of 24. */
const MOST_IN_A_STACK = 6;

const focused = <Item extends { focus: boolean }>(items: readonly Item[]) =>
  items.filter(({ focus }) => focus).at(-1) ?? items[0];

const isOnePane = ({ windows }: SessionPlan) => windows.length === 1 && windows[0]?.panes.length === 1;

/** Gives each window the index that it asks for, and the others the lowest that are free. */
function withIndexes(plans: readonly WindowPlan[], used: readonly number[], baseIndex: number) {
  const taken = new Set(used);
  const claim = (index: number | undefined) =>
    index === undefined || taken.has(index) ? undefined : (taken.add(index), index);
  const claimed = plans.map(({ index }) => claim(index));
  let lowest = baseIndex;
  return plans.map((plan, position) => {
    let index = claimed[position];
    while (index === undefined) index = claim(lowest++);
    return { plan, index };
  });
}

/** The panes that one call adds to a session. */
export class LayoutBuilder {
  readonly specs = new Map<PanePlan, PaneSpec>();
  readonly created = new Map<PanePlan, Created>();

  /** The plan's panes that were there before, and are left as they are. */
  readonly kept = new Set<PanePlan>();
  onBuilt: SessionPlan['onBuilt'];

  private tmux: Tmux;
  private instance: string | undefined;

  constructor(
    private readonly call: Call,
    private readonly purpose: 'open' | 'repair' = 'open',
  ) {
    this.tmux = call.tmux;
  }

  /** From now on a restart of tmux ends the build, since its ids would name other sessions and panes. */
  pinTo(instance: string): void {
    this.instance = instance;
    this.tmux = new PinnedTmux(this.call.tmux, instance);
  }

  /** Gives a pane its token, folders and record. */
  prepare(pane: PanePlan): PaneSpec {
    const { call } = this;
    const token = randomHex(32);
    const folders = foldersOf(call, token);
    const spec = {
      name: pane.name ?? '',
      record: token,
      cwd: pane.cwd,
      argv: startArgv(call, pane.programIn?.(folders) ?? pane.program, token, folders),
      // The person's own shell closes with Ctrl-D, as it would anywhere in tmux.
      remainOnExit: pane.program.argv.length > 0,
    };
    // Before the pane exists, so that no crash leaves a pane of ours without a record.
    addTerminalRecord(call.store, {
      owner: call.actor,
      ...recordFieldsFor(pane.program),
      ...pane.record,
      id: token,
      createdAt: Date.now(),
      awaitsPrompt: isShell(pane.program),
      unfinished: { by: this.purpose, position: pane.position },
    });
    if (pane.commands.length > 0) beginTyping(folders);
    this.specs.set(pane, spec);
    return spec;
  }

  /** For when it is certain that none of the panes exists. */
  forget(): void {
    for (const { record } of this.specs.values()) {
      removeTerminalRecord(this.call.store, record);
      removeFolders(foldersOf(this.call, record));
    }
  }

  /** Builds the rest of a session that has its first pane, and has tmux save its later changes. Returns the warnings. */
  async completeSession(first: Created, plan: SessionPlan): Promise<string[]> {
    const { sessionId } = first;
    const { options = {}, variables = {} } = plan;
    const ofSession = [
      ...(await this.try(windows.setSessionOptions(sessionId, options))),
      ...(await setSessionVariables(this.tmux, sessionId, variables)),
    ];
    const isInPlace = plan.windows[0]?.index === undefined && options['base-index'] === undefined;
    if (!isOnePane(plan) || !isInPlace) await this.addWindows(sessionId, plan.windows, first.windowId);
    return [...ofSession, ...(await this.finishSession(sessionId, plan))];
  }

  /** What follows once all panes exist. It is safe to repeat. */
  finishSession(sessionId: string, plan: SessionPlan): Promise<string[]> {
    this.onBuilt = plan.onBuilt;
    const current = this.windowIdOf(focused(plan.windows));
    return this.try([
      ...plan.windows.flatMap((window) => this.finishing(window)),
      ...(current && !isOnePane(plan) ? [windows.selectWindow(current)] : []),
      ...windows.selectAt(sessionId, plan.startAt ?? {}),
      ...savingHooksFor(this.call),
    ]);
  }

  /** `begun` is the id of the first window, if that exists already with its first pane. */
  async addWindows(sessionId: string, plans: readonly WindowPlan[], begun?: string): Promise<void> {
    const existing = await windows.listWindows(this.tmux, sessionId);
    const used = existing.filter(({ id }) => id !== begun).map(({ index }) => index);
    const begunAt = existing.find(({ id }) => id === begun)?.index;
    const steps = withIndexes(plans, used, existing[0]?.baseIndex ?? 0).flatMap(
      ({ plan, index }, position) => {
        const target = windows.windowAt(sessionId, index);
        const [head, ...rest] = plan.panes;
        if (!head) return [];
        const move = begun && begunAt !== index ? [windows.moveWindow(begun, target)] : [];
        return [
          ...(begun && position === 0 ? move : [windows.newWindow(target, plan.name, this.prepare(head))]),
          ...windows.roomFor(target, plan.panes.length),
          // Tiled after each split, so that there is room for the next.
          ...rest.map((pane) => [
            ...windows.split(target, this.prepare(pane)),
            windows.selectLayout(target, 'tiled'),
          ]),
        ];
      },
    );
    await this.make(steps);
  }

  /** Runs steps that make, in order, the panes that were prepared for them. */
  async make(steps: readonly windows.Step[]): Promise<void> {
    const awaited = [...this.specs.keys()].filter((pane) => !this.created.has(pane));
    const { created, error } = await windows.makePanes(this.tmux, steps);
    for (const [position, pane] of awaited.entries()) {
      const made = created[position];
      if (made) this.created.set(pane, made);
    }
    if (error) throw new Error(error);
  }

  /** Whether all of the window is this build's, as opposed to a window that only gets some panes back. */
  isMaking(window: WindowPlan): boolean {
    return this.windowIdOf(window) !== undefined && !window.panes.some((pane) => this.kept.has(pane));
  }

  /** The options, layout and active pane of a window that this build made. */
  finishing(window: WindowPlan): Command[] {
    const { panes, options } = window;
    const id = this.windowIdOf(window);
    if (!id) return [];
    const settings = windows.setWindowOptions(id, options);
    if (panes.length === 1) return settings;
    const layout = window.layout ?? (panes.length > MOST_IN_A_STACK ? 'tiled' : 'even-vertical');
    const pane = focused(panes);
    const active = pane && this.created.get(pane);
    return [
      ...settings,
      windows.selectLayout(id, layout),
      ...(layout.startsWith('main-') ? [windows.layOutAgainOnce(id, layout, panes.length)] : []),
      ...(active ? [windows.selectPane(active.paneId)] : []),
    ];
  }

  /** An option or a layout that tmux refuses is no reason to go without the workspace. */
  async try(commands: readonly Command[]): Promise<string[]> {
    const complaints = await windows.tryEach(this.tmux, commands);
    return complaints.map((complaint) => `tmux refused a part of the layout: ${complaint}`);
  }

  /** The session as it is now. A pane whose mark a hook of the user's has turned aside gets it here. */
  async placeOf(sessionId: string): Promise<WorkspaceHandle | undefined> {
    const isOurs = (workspace: WorkspaceHandle) =>
      workspace.sessionId === sessionId && workspace.instance === this.instance;
    const look = async () => (await loadInventory(this.call)).workspaces.find(isOurs);
    const workspace = await look();
    const marks = [...this.specs].flatMap(([pane, spec]) => {
      const terminal = workspace?.terminals.find(({ paneId }) => paneId === this.created.get(pane)?.paneId);
      return terminal?.paneId && !terminal.record ? [markPane(terminal.paneId, spec)] : [];
    });
    if (marks.length === 0) return workspace;
    await windows.makePanes(this.tmux, marks);
    return look();
  }

  private windowIdOf(window: WindowPlan | undefined): string | undefined {
    const head = window?.panes[0];
    return head && this.created.get(head)?.windowId;
  }
}
