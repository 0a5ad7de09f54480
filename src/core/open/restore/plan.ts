// Turns a saved workspace into the plan of the session that restores it.
import type { DeclaredCommand } from '../../config/layout/layout.js';
import type { Call } from '../../context.js';
import { isFailure } from '../../errors.js';
import { commandToRetype, planFromRecord } from '../../launch/from-record.js';
import { isShell } from '../../launch/program.js';
import type { SavedPane, SavedWorkspace } from '../../store/saved-workspaces.js';
import { isEnterable } from '../../system/files.js';
import { foldersOf } from '../../terminals/folders.js';
import { hasUnreadableSnapshot } from '../../terminals/shell/snapshots.js';
import { PERSON } from '../../types.js';
import { workspacePlan } from '../layout/declared.js';
import type { LayoutPane, SessionPlan, WindowPlan } from '../layout/plan.js';
import { agentCommand, agentRecordFields, withAgentResumed } from './agents.js';

/** If an agent triggers the restore, declared commands do not run: they would run outside its sandbox. */
export const rerunOnRestore = ({ actor }: Call) => (actor === PERSON ? 'declared' : 'none');

const unsubmitted = (text: string | undefined): DeclaredCommand[] =>
  text === undefined ? [] : [{ text, enter: false, sleepBeforeMs: 0, sleepAfterMs: 0 }];

/** Whether the pane needs something that only `startTerminal` provides, and a layout build does not. */
function needsPlaceholder({ record }: SavedPane): boolean {
  return Boolean(record?.profile ?? record?.scrubbed ?? record?.codingAgent ?? record?.declared);
}

async function planPane(
  call: Call,
  root: string,
  saved: SavedPane,
  layoutPane: LayoutPane | undefined,
): Promise<LayoutPane> {
  const { name, cwd, focus } = saved;
  // Until the placeholder is replaced, a save stores the pane that it stands for.
  if (needsPlaceholder(saved))
    return { name, cwd, focus, program: { argv: ['true'] }, record: { standsFor: saved }, commands: [] };

  // `shared` comes from a declaration, and this terminal no longer has one.
  const record = saved.record && { ...saved.record, shared: undefined };
  const rerun = rerunOnRestore(call);
  const rebuilt = await planFromRecord(
    call,
    { root, terminals: [] },
    { name, cwd, record },
    { rerun, layoutPane },
  );
  const plan = { ...rebuilt, record: { ...rebuilt.record, ...agentRecordFields(call, saved) } };
  const agent = agentCommand(call, saved);
  const startsAsDeclared = layoutPane && (layoutPane.commands.length > 0 || !isShell(plan.program));
  if (!startsAsDeclared)
    return { ...plan, cwd, focus, commands: agent ? [agent] : unsubmitted(commandToRetype(record)) };
  // Declared commands start in their declared directory, without the state in which they last left the shell.
  const commands = rerun === 'none' ? [] : withAgentResumed(layoutPane.commands, agent);
  return { ...plan, setUp: undefined, cwd: layoutPane.cwd, focus, commands };
}

const isOriginOf =
  ({ record }: SavedPane) =>
  (pane: LayoutPane) =>
    record?.declaredPane !== undefined &&
    pane.record?.declaredPane === record.declaredPane &&
    pane.record.layoutFile === record.layoutFile;

/**
 * A terminal can be launched while an earlier one of that name is still waiting to be restored. The later one keeps
 * the name, and the other's pane becomes an ordinary shell.
 */
function withoutSuperseded(saved: SavedWorkspace): SavedWorkspace {
  const all = saved.windows.flatMap(({ panes }) => panes);
  const isSuperseded = (pane: SavedPane) =>
    needsPlaceholder(pane) &&
    all.some(
      ({ name, record }) => name === pane.name && (record?.createdAt ?? 0) > (pane.record?.createdAt ?? 0),
    );
  const windows = saved.windows.map((window) => ({
    ...window,
    panes: window.panes.map((pane) => (isSuperseded(pane) ? { ...pane, name: '', record: undefined } : pane)),
  }));
  return { ...saved, windows };
}

export async function planRestore(call: Call, root: string, stored: SavedWorkspace): Promise<SessionPlan> {
  const saved = withoutSuperseded(stored);
  const warnings: string[] = [];
  const layout = await workspacePlan(call, { key: saved.key, root }).catch((error: unknown) => {
    if (!isFailure(error)) throw error;
    warnings.push(`No declared command was run. ${error.message}`);
    return null;
  });
  const layoutWindows = layout?.windows ?? [];
  const layoutPanes = layoutWindows.flatMap(({ panes }) => panes);

  for (const { name, record } of saved.windows.flatMap(({ panes }) => panes)) {
    if (record && hasUnreadableSnapshot(foldersOf(call, record.id).shell))
      warnings.push(`${name || 'A shell'} has an earlier state: its latest was too large or incomplete.`);
  }

  const inExistingDirectory = (pane: LayoutPane): LayoutPane => {
    if (isEnterable(pane.cwd)) return pane;
    warnings.push(
      `${pane.cwd} no longer exists, so a terminal starts in the workspace root and runs nothing.`,
    );
    return { ...pane, cwd: root, commands: [], ...(!pane.record?.standsFor && { program: { argv: [] } }) };
  };
  const windows: WindowPlan[] = [];
  for (const { name, index, layout: arrangement, focus, panes } of saved.windows) {
    const origin = layoutWindows.find((window) => panes.some((pane) => window.panes.some(isOriginOf(pane))));
    const planned = await Promise.all(
      panes.map((pane) => planPane(call, root, pane, layoutPanes.find(isOriginOf(pane)))),
    );
    windows.push({
      name: name ?? undefined,
      index,
      layout: arrangement,
      focus,
      options: origin?.options ?? {},
      panes: planned.map(inExistingDirectory),
    });
  }
  return { restores: saved, windows, options: layout?.options, variables: layout?.variables, warnings };
}
