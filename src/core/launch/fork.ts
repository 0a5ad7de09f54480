import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import type { Environment } from '../system/environment.js';
import { findProgram, isDirectory } from '../system/files.js';
import { processes } from '../system/processes.js';
import { pollFor } from '../system/waiting.js';
import type { TerminalHandle } from '../terminals/handle.js';
import { policyFor } from '../terminals/policy.js';
import { interactiveShell } from '../terminals/shell/names.js';
import { savingUnavailable } from '../terminals/shell/obstacles.js';
import { launchedShell, savedState } from '../terminals/shell/saved-state.js';
import { whyStateIsStale } from '../terminals/shell/stale-state.js';
import { foregroundShell } from '../terminals/shell/state.js';
import { activeTerminal, requireReachable, resolveTarget, type TargetRef } from '../workspaces/resolve.js';
import { saveBestEffort } from '../workspaces/save-best-effort.js';
import { saveAndInstallHooks } from '../workspaces/save.js';
import { environmentOfShell } from './environment.js';
import { planFromRecord } from './from-record.js';
import { checkTerminalName } from './plan.js';
import { type StartResult, startTerminal } from './start.js';

const STATE_WRITE_TIMEOUT_MS = 5000;

/**
 * The program that the source's rc file started with `exec`, if it is another kind of shell. A fork starts it
 * directly, because it inherits what that rc file exported, which may include a guard against a second `exec`.
 */
function replacementShell(source: TerminalHandle, saver: string, env: Environment): string | null {
  if ((launchedShell(source.folders) ?? saver) === saver) return null;
  const [program = ''] = processes.argv(source.pid);
  return (interactiveShell([program]) === saver && findProgram(program, env)) || null;
}

/** Starts a shell called `name` with the directory, state and restrictions of the shell at `ref`. */
export async function forkTerminal(call: Call, ref: TargetRef, name: string): Promise<StartResult> {
  checkTerminalName(name);
  const resolved = await resolveTarget(call, ref);
  const { workspace } = resolved;
  const source = activeTerminal(resolved);
  requireReachable(call, source);
  // The fork inherits the source's restrictions, so those must be at least as strict as the caller's.
  await policyFor(call, source, workspace.root, 'change');
  // Right after a command ends, the shell is still writing its state.
  await pollFor(() => foregroundShell(source)?.state?.phase !== 'ending', {
    timeoutMs: STATE_WRITE_TIMEOUT_MS,
    signal: call.signal,
  });
  const state = call.preferences().shell_state ? savedState(source.folders) : null;
  if (!state || !source.record) {
    throw (
      savingUnavailable(source) ??
      new LeasemuxError(
        'not_found',
        `${source.address} has no saved shell state.`,
        'Fork a bash, zsh or fish that leasemux launched with the shell_state preference enabled.',
      )
    );
  }

  const staleReason = whyStateIsStale(source);
  call.note({ terminal: `${workspace.name}:${name}`, detail: `from ${source.address}` });
  const cwd = [state.cwd, source.cwd, workspace.root ?? ''].find(isDirectory) ?? call.paths.home;
  // A fork is a new terminal: it is not an instance of the source's declaration or layout pane.
  const { id, createdAt, owner, headless, profile, scrubbed } = source.record;
  const environment = environmentOfShell(source);
  const replacement = environment && replacementShell(source, state.shell, environment);
  const shell = replacement ? { env: {}, ...source.record.shell, argv: [replacement] } : source.record.shell;
  const record = { id, createdAt, owner, headless, shell, profile, scrubbed };
  const plan = await planFromRecord(call, workspace, { name, cwd, record }, { rerun: 'none' });
  const { outcome, terminal } = await startTerminal(call, workspace, plan, { environment });
  const warnings = workspace.managed ? await saveBestEffort(saveAndInstallHooks(call)) : [];
  if (staleReason && outcome === 'launched')
    warnings.push(`${terminal.address} has an earlier state of ${source.address}: ${staleReason}.`);
  return { outcome, terminal, warnings };
}
