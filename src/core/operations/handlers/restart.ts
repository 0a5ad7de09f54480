import { splitWords } from '../../config/hosts.js';
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { isMasked } from '../../redact.js';
import type { Terminal } from '../../types.js';
import type { TerminalRecord } from '../../store/terminal-records.js';
import { isEnterable } from '../../system/files.js';
import { isFallbackShell } from '../../launch/program.js';
import { describeTerminal } from '../../terminals/status/status.js';
import { TmuxTerminal } from '../../terminals/backends/tmux.js';
import { shellWord } from '../../format/text.js';
import { launchTerminal, type LaunchPlan } from '../../launch/start.js';
import { declaredPlan } from '../../open/layout/declared.js';
import { activeTerminal, type TargetRef, resolveTarget } from '../../workspaces/resolve.js';
import { saveBestEffort } from '../../workspaces/save-best-effort.js';
import { planFromRecord } from '../../open/restore/placeholders.js';
import { saveAndInstallHooks } from '../../workspaces/save.js';
import type { WorkspaceHandle } from '../../workspaces/inventory.js';

async function planInLayout(
  call: Call,
  { root }: WorkspaceHandle,
  name: string,
  key: string,
): Promise<LaunchPlan | undefined> {
  const panes = (root ? await declaredPlan(call, root) : null)?.windows.flatMap((window) => window.panes);
  const pane = panes?.find(({ record, commands }) => record?.declaredPane === key && commands.length === 0);
  return pane && { name, cwd: pane.cwd, program: pane.program, record: pane.record };
}

/** Undefined if what was kept of it is not enough to start the very same thing. */
async function planRestart(
  call: Call,
  workspace: WorkspaceHandle,
  name: string,
  record: TerminalRecord,
): Promise<LaunchPlan | undefined> {
  const { declaredPane, declared, codingAgent, command, cwd = '', profile, scrubbed } = record;
  if (declaredPane !== undefined) return planInLayout(call, workspace, name, declaredPane);
  if (codingAgent || !command) return planFromRecord(call, workspace, { name, cwd, record }, true);
  if (declared) {
    const plan = await planFromRecord(call, workspace, { name, cwd, record }, true);
    return plan.record?.command === undefined ? plan : undefined;
  }
  const argv = isMasked(command) ? null : splitWords(command);
  return argv && isEnterable(cwd)
    ? { name, cwd, program: { argv }, record: { profile, scrubbed } }
    : undefined;
}

export async function restart(
  call: Call,
  ref: TargetRef,
): Promise<{ outcome: 'launched' | 'already_running'; terminal: Terminal; warnings?: string[] }> {
  const found = await resolveTarget(call, ref);
  const ended = activeTerminal(found);
  const { address, record } = ended;
  call.note({ terminal: address });
  if (!ended.exited && !isFallbackShell(record))
    return { outcome: 'already_running', terminal: await describeTerminal(call, ended) };

  // An agent's own shell is that agent's to launch.
  const name = ended instanceof TmuxTerminal && record?.session === undefined && ended.pane.name;
  const plan = name && record && (await planRestart(call, found.workspace, name, record));
  if (!plan) {
    throw new LeasemuxError(
      'launch_failed',
      `Not enough is kept of ${address} to start it as it was.`,
      record?.declaredPane
        ? `Kill it, then run: lmx open --repair`
        : `Name its program: lmx launch ${shellWord(address)} -- ${record?.command ?? 'PROGRAM'}`,
    );
  }
  const { outcome, terminal, warnings = [] } = await launchTerminal(call, found.workspace, plan);
  if (found.workspace.managed) warnings.push(...(await saveBestEffort(saveAndInstallHooks(call))));
  return { outcome, terminal: await describeTerminal(call, terminal), warnings };
}
