import type { Call } from '../../context.js';
import { isShell, recordFieldsFor, startArgv } from '../../launch/program.js';
import { withVariables } from '../../launch/workspace-variables.js';
import { addTerminalRecord, removeTerminalRecord } from '../../store/terminal-records.js';
import { randomHex } from '../../system/digest.js';
import { foldersOf, removeFolders } from '../../terminals/folders.js';
import { beginTyping } from '../../terminals/input/startup-progress.js';
import { setSessionVariables } from '../../tmux/environment.js';
import type { Tmux } from '../../tmux/gateway.js';
import { PinnedTmux } from '../../tmux/pinned.js';
import { type Created, markPane, type PaneSpec, type SpawnReply } from '../../tmux/spawn.js';
import type { Command } from '../../tmux/syntax.js';
import * as windows from '../../tmux/windows.js';
import { type WorkspaceHandle, loadInventory } from '../../workspaces/inventory.js';
import { savingHooksFor } from '../../workspaces/hooks.js';
import type { LayoutPane, SessionPlan, WindowPlan } from './plan.js';

/** With more, each pane would get fewer than three lines of a 24-line window. */
const MAX_STACKED_PANES = 6;

const focused = <Item extends { focus: boolean }>(items: readonly Item[]) =>
  items.filter(({ focus }) => focus).at(-1) ?? items[0];

const isOnePane = ({ windows }: SessionPlan) => windows.length === 1 && windows[0]?.panes.length === 1;

/** Gives each window the index that it asks for, or else the lowest free one. */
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

/** Creates and tracks the panes that one call adds to a session. */
export class LayoutBuilder {
  readonly specs = new Map<LayoutPane, PaneSpec>();
  readonly created = new Map<LayoutPane, Created>();

  /** The plan's panes that already existed, and are left unchanged. */
  readonly kept = new Set<LayoutPane>();
  onBuilt: SessionPlan['onBuilt'];
  /** A new session's windows, unless the plan has options that could change what they report. */
  initialWindows: SpawnReply['windows'] | undefined;

  private tmux: Tmux;
  private instance: string | undefined;

  constructor(
    private readonly call: Call,
    private readonly purpose: 'open' | 'repair' = 'open',
  ) {
    this.tmux = call.tmux;
  }

  /** After this, the build fails if tmux restarts, because its ids would then refer to other sessions and panes. */
  pinTo(instance: string): void {
    this.instance = instance;
    this.tmux = new PinnedTmux(this.call.tmux, instance);
  }

  /** Gives a pane its token, folders and record. */
  prepare(pane: LayoutPane): PaneSpec {
    const { call } = this;
    const token = randomHex(32);
    const folders = foldersOf(call, token);
    const program = withVariables(pane.setUp?.(folders) ?? pane.program, pane.inherited ?? {});
    const hasDefaultCommand = this.initialWindows?.[0]?.hasDefaultCommand;
    const spec = {
      name: pane.name,
      record: token,
      cwd: pane.cwd,
      argv: startArgv(call, { ...program, hasDefaultCommand }, token, folders),
      // The user's default shell closes on Ctrl-D, as it does anywhere else in tmux.
      remainOnExit: pane.program.argv.length > 0,
    };
    // The record is written first, so that a crash cannot leave a pane without one.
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

  /** Removes the prepared records and folders. Call it only when none of the panes exists. */
  discard(): void {
    for (const { record } of this.specs.values()) {
      removeTerminalRecord(this.call.store, record);
      removeFolders(foldersOf(this.call, record));
    }
  }

  /** Builds the rest of a session that has its first pane, and installs the save hooks. Returns warnings. */
  async completeSession(first: Created, plan: SessionPlan): Promise<string[]> {
    const { sessionId } = first;
    const { options = {}, variables = {} } = plan;
    const sessionWarnings = [
      ...(await this.tryCommands(windows.setSessionOptions(sessionId, options))),
      ...(await setSessionVariables(this.tmux, sessionId, variables)),
    ];
    const isInPlace = plan.windows[0]?.index === undefined && options['base-index'] === undefined;
    if (!isOnePane(plan) || !isInPlace) await this.addWindows(sessionId, plan.windows, first.windowId);
    return [...sessionWarnings, ...(await this.finishSession(sessionId, plan))];
  }

  /** Applies options, layouts, focus and save hooks once all panes exist. Safe to repeat. */
  finishSession(sessionId: string, plan: SessionPlan): Promise<string[]> {
    this.onBuilt = plan.onBuilt;
    const current = this.windowIdOf(focused(plan.windows));
    return this.tryCommands([
      ...plan.windows.flatMap((window) => this.finishingCommands(window)),
      ...(current && !isOnePane(plan) ? [windows.selectWindow(current)] : []),
      ...windows.selectAt(sessionId, plan.startAt ?? {}),
      ...savingHooksFor(this.call),
    ]);
  }

  /** Pass `firstWindowId` if the first window already exists with its first pane. */
  async addWindows(sessionId: string, plans: readonly WindowPlan[], firstWindowId?: string): Promise<void> {
    const existing = this.initialWindows ?? (await windows.listWindows(this.tmux, sessionId));
    const used = existing.filter(({ id }) => id !== firstWindowId).map(({ index }) => index);
    const firstWindowIndex = existing.find(({ id }) => id === firstWindowId)?.index;
    const steps = withIndexes(plans, used, existing[0]?.baseIndex ?? 0).flatMap(
      ({ plan, index }, position) => {
        const target = windows.windowAt(sessionId, index);
        const [head, ...rest] = plan.panes;
        if (!head) return [];
        const move =
          firstWindowId && firstWindowIndex !== index ? [windows.moveWindow(firstWindowId, target)] : [];
        return [
          ...(firstWindowId && position === 0
            ? move
            : [windows.newWindow(target, plan.name, this.prepare(head))]),
          ...windows.resizeToFit(target, plan.panes.length),
          // Tile after each split, so that there is room for the next.
          ...rest.map((pane) => [
            ...windows.split(target, this.prepare(pane)),
            windows.selectLayout(target, 'tiled'),
          ]),
        ];
      },
    );
    await this.createPanes(steps);
  }

  /** Runs the tmux steps that create the prepared panes, in the order in which they were prepared. */
  async createPanes(steps: readonly windows.Step[]): Promise<void> {
    const pending = [...this.specs.keys()].filter((pane) => !this.created.has(pane));
    const { created, error } = await windows.makePanes(this.tmux, steps);
    for (const [position, pane] of pending.entries()) {
      const result = created[position];
      if (result) this.created.set(pane, result);
    }
    if (error) throw new Error(error);
  }

  /** Whether this build creates the whole window, as opposed to adding panes to an existing one. */
  isCreating(window: WindowPlan): boolean {
    return this.windowIdOf(window) !== undefined && !window.panes.some((pane) => this.kept.has(pane));
  }

  /** The commands that set the options, layout and active pane of a window that this build created. */
  finishingCommands(window: WindowPlan): Command[] {
    const { panes, options } = window;
    const id = this.windowIdOf(window);
    if (!id) return [];
    const settings = windows.setWindowOptions(id, options);
    if (panes.length === 1) return settings;
    const layout = window.layout ?? (panes.length > MAX_STACKED_PANES ? 'tiled' : 'even-vertical');
    const pane = focused(panes);
    const active = pane && this.created.get(pane);
    return [
      ...settings,
      windows.selectLayout(id, layout),
      ...(layout.startsWith('main-') ? [windows.reapplyLayoutOnResize(id, layout, panes.length)] : []),
      ...(active ? [windows.selectPane(active.paneId)] : []),
    ];
  }

  /** Returns failures as warnings: a rejected option or layout should not stop the workspace from opening. */
  async tryCommands(commands: readonly Command[]): Promise<string[]> {
    const errors = await windows.tryEach(this.tmux, commands);
    return errors.map((error) => `tmux refused a part of the layout: ${error}`);
  }

  /**
   * Loads the session's current state, and marks any pane whose mark was misdirected by one of the user's tmux hooks.
   */
  async loadWorkspace(sessionId: string): Promise<WorkspaceHandle | undefined> {
    const isOurs = (workspace: WorkspaceHandle) =>
      workspace.sessionId === sessionId && workspace.instance === this.instance;
    const load = async () => (await loadInventory(this.call, { sessionId })).workspaces.find(isOurs);
    const workspace = await load();
    const marks = [...this.specs].flatMap(([pane, spec]) => {
      const terminal = workspace?.terminals.find(({ paneId }) => paneId === this.created.get(pane)?.paneId);
      return terminal?.paneId && !terminal.record ? [markPane(terminal.paneId, spec)] : [];
    });
    if (marks.length === 0) return workspace;
    await windows.makePanes(this.tmux, marks);
    return load();
  }

  private windowIdOf(window: WindowPlan | undefined): string | undefined {
    const head = window?.panes[0];
    return head && this.created.get(head)?.windowId;
  }
}
