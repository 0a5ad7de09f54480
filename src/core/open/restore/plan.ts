// From a saved workspace to the session that brings it back.
import type { DeclaredCommand } from '../../config/layout/layout.js';
import type { Call } from '../../context.js';
import { isFailure } from '../../errors.js';
import { PERSON } from '../../types.js';
import type { SavedPane, SavedWorkspace } from '../../store/saved-workspaces.js';
import { isEnterable } from '../../system/files.js';
import { foldersOf } from '../../terminals/folders.js';
import { isShell } from '../../launch/program.js';
import { hasUnreadableSnapshot } from '../../terminals/shell/snapshots.js';
import { declaredPlan } from '../layout/declared.js';
import type { PanePlan, SessionPlan } from '../layout/plan.js';
import { shellFromRecord } from '../../launch/from-record.js';

const unsubmitted = (text: string): DeclaredCommand => ({
  text,
  enter: false,
  sleepBeforeMs: 0,
  sleepAfterMs: 0,
});

/** What a pane that is started in the session's own build cannot have. */
function needsOwnLaunch({ record }: SavedPane): boolean {
  return Boolean(record?.profile ?? record?.scrubbed ?? record?.codingAgent ?? record?.declared);
}

/** A line that the program was launched with. One with a line break could submit itself, so it is left out. */
export function commandToRetype({ record }: Pick<SavedPane, 'record'>): DeclaredCommand[] {
  return record?.command && !/\p{Cc}/u.test(record.command) ? [unsubmitted(record.command)] : [];
}

function paneFor(call: Call, saved: SavedPane, declared: PanePlan | undefined): PanePlan {
  const { name, cwd, focus, record } = saved;
  const placed = { name: name || undefined, cwd, focus };
  // It holds the pane's place, dead, until the pane's own launch. Until then a save keeps what it stands for.
  if (needsOwnLaunch(saved))
    return { ...placed, program: { argv: ['true'] }, record: { standsFor: saved }, commands: [] };

  const marked = {
    declaredPane: record?.declaredPane,
    layoutFile: record?.layoutFile,
    command: record?.command,
    cwd: record?.cwd,
  };
  // A declared command would run outside the sandbox of an agent that happens to open the workspace first.
  const mayRun = call.actor === PERSON;
  if (declared && mayRun && !isShell(declared.program)) return { ...declared, ...placed, cwd: declared.cwd };
  const shell = shellFromRecord(
    call,
    record,
    declared && isShell(declared.program) ? declared.program : undefined,
  );
  if (!declared?.commands.length)
    return { ...placed, ...shell, record: marked, commands: commandToRetype(saved) };
  // Declared commands start from where they are declared to, not from where they once left the shell.
  return {
    ...placed,
    cwd: declared.cwd,
    program: shell.program,
    record: marked,
    commands: mayRun ? declared.commands : [],
  };
}

export async function planRestore(call: Call, root: string, saved: SavedWorkspace): Promise<SessionPlan> {
  const warnings: string[] = [];
  const layout = await declaredPlan(call, root).catch((error: unknown) => {
    if (!isFailure(error)) throw error;
    warnings.push(`No declared command was run. ${error.message}`);
    return null;
  });
  const declaredWindows = layout?.windows ?? [];
  const declaredAs =
    ({ record }: SavedPane) =>
    (pane: PanePlan) =>
      record?.declaredPane !== undefined &&
      pane.record?.declaredPane === record.declaredPane &&
      pane.record.layoutFile === record.layoutFile;

  for (const { name, record } of saved.windows.flatMap(({ panes }) => panes)) {
    if (record && hasUnreadableSnapshot(foldersOf(call, record.id).shell))
      warnings.push(`${name || 'A shell'} has an earlier state: its latest was too large, or was cut short.`);
  }

  const enterable = (pane: PanePlan): PanePlan => {
    if (isEnterable(pane.cwd)) return pane;
    warnings.push(`${pane.cwd} has gone, so a terminal starts in the root, and runs nothing.`);
    return { ...pane, cwd: root, commands: [], ...(!pane.record?.standsFor && { program: { argv: [] } }) };
  };
  const windows = saved.windows.map(({ name, index, layout: shape, focus, panes }) => ({
    name: name ?? undefined,
    index,
    layout: shape,
    focus,
    options:
      declaredWindows.find((window) => panes.some((pane) => window.panes.some(declaredAs(pane))))?.options ??
      {},
    panes: panes.map((pane) =>
      enterable(
        paneFor(call, pane, declaredWindows.flatMap((window) => window.panes).find(declaredAs(pane))),
      ),
    ),
  }));
  return { windows, options: layout?.options, variables: layout?.variables, warnings };
}
