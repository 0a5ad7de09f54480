// Restarts one terminal. This is above launch/ because a layout's pane restarts as its layout declares it.
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { shellWord } from '../format/text.js';
import { isFallbackPlan, planFromRecord } from '../launch/from-record.js';
import { isFallbackShell } from '../launch/program.js';
import { type StartResult, startTerminal } from '../launch/start.js';
import type { TerminalPlan } from '../launch/terminal-plan.js';
import { TmuxTerminal } from '../terminals/backends/tmux.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { isProjectWorkspace } from '../workspaces/identity.js';
import type { WorkspaceHandle } from '../workspaces/inventory.js';
import { activeTerminal, resolveTarget, type TargetRef } from '../workspaces/resolve.js';
import { saveBestEffort } from '../workspaces/save-best-effort.js';
import { saveAndInstallHooks } from '../workspaces/save.js';
import { workspacePlan } from './layout/declared.js';

/** A pane with startup commands does not qualify, because only a layout build types them. */
async function restartableLayoutPane(
  call: Call,
  { key, root }: WorkspaceHandle,
  paneKey: string,
): Promise<TerminalPlan | undefined> {
  const panes = (key && root ? await workspacePlan(call, { key, root }) : null)?.windows.flatMap(
    (window) => window.panes,
  );
  return panes?.find(({ record, commands }) => record?.declaredPane === paneKey && commands.length === 0);
}

/** Undefined unless exactly the same program can be started again. */
async function planRestart(
  call: Call,
  workspace: WorkspaceHandle,
  terminal: TerminalHandle,
): Promise<TerminalPlan | undefined> {
  const { record } = terminal;
  const name = terminal instanceof TmuxTerminal && terminal.pane.name;
  // Only the agent itself can launch its own instance of a declared terminal.
  if (!name || !record || record.session !== undefined) return undefined;
  const { declaredPane, cwd = '' } = record;
  const layoutPane =
    declaredPane === undefined ? undefined : await restartableLayoutPane(call, workspace, declaredPane);
  if (declaredPane !== undefined && !layoutPane) return undefined;
  const plan = await planFromRecord(call, workspace, { name, cwd, record }, { rerun: 'any', layoutPane });
  return isFallbackPlan(plan) ? undefined : plan;
}

function cannotRestart(workspace: WorkspaceHandle, { address, record }: TerminalHandle): LeasemuxError {
  // Launching it by hand would drop the profile that the restore applies.
  if (record?.standsFor)
    return new LeasemuxError('launch_failed', `${address} has not been restored yet.`, 'Run: lmx restore');
  return record?.declaredPane
    ? new LeasemuxError(
        'launch_failed',
        `Cannot restart ${address}: it can only be rebuilt from its layout.`,
        `Kill it, then run: lmx open --repair${isProjectWorkspace(workspace) ? ` --workspace ${shellWord(workspace.name)}` : ''}`,
      )
    : new LeasemuxError(
        'launch_failed',
        `Cannot restart ${address}: its command was not saved, or can no longer run as it did.`,
        `Run: lmx launch ${shellWord(address)} -- ${record?.command ?? 'PROGRAM'}`,
      );
}

export async function restartTerminal(
  call: Call,
  ref: TargetRef,
): Promise<Pick<StartResult, 'outcome' | 'terminal'> & { warnings?: string[] }> {
  const resolved = await resolveTarget(call, ref);
  const { workspace } = resolved;
  const terminal = activeTerminal(resolved);
  call.note({ terminal: terminal.address });
  if (!terminal.exited && !isFallbackShell(terminal.record)) return { outcome: 'already_running', terminal };

  const plan = await planRestart(call, workspace, terminal);
  if (!plan) throw cannotRestart(workspace, terminal);
  const result = await startTerminal(call, workspace, plan);
  const saveWarnings = workspace.managed ? await saveBestEffort(saveAndInstallHooks(call)) : [];
  return { ...result, warnings: [...result.warnings, ...saveWarnings] };
}
