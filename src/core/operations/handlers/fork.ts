import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import type { Terminal } from '../../types.js';
import { isDirectory } from '../../system/files.js';
import { pollFor } from '../../system/waiting.js';
import { policyFor } from '../../terminals/policy.js';
import { savedState } from '../../terminals/shell/saved-state.js';
import { whyStateIsStale } from '../../terminals/shell/stale-state.js';
import { foregroundShell } from '../../terminals/shell/state.js';
import { describeTerminal } from '../../terminals/status/status.js';
import { environmentOfShell } from '../../launch/environment.js';
import { launchTerminal } from '../../launch/start.js';
import { checkTerminalName } from '../../launch/plan.js';
import { activeTerminal, type TargetRef, resolveTarget, requireReachable } from '../../workspaces/resolve.js';
import { saveBestEffort } from '../../workspaces/save-best-effort.js';
import { saveAndInstallHooks } from '../../workspaces/save.js';
import { shellFromRecord } from '../../launch/from-record.js';

export async function fork(
  call: Call,
  { name, ...ref }: TargetRef & { name: string },
): Promise<{ outcome: 'launched' | 'already_running'; terminal: Terminal; warnings: string[] }> {
  checkTerminalName(name);
  const found = await resolveTarget(call, ref);
  const { workspace } = found;
  const source = activeTerminal(found);
  requireReachable(call, source);
  // The fork has the source's restrictions, which must be at least the caller's own.
  await policyFor(call, source, workspace.root, 'change');
  // Just after a command, its state is still being written.
  await pollFor(() => foregroundShell(source)?.state?.phase !== 'ending', {
    timeoutMs: 5000,
    signal: call.signal,
  });
  const state = call.preferences().shell_state ? savedState(source.folders) : null;
  if (!state || !source.record) {
    throw new LeasemuxError(
      'not_found',
      `${source.address} has no saved shell state.`,
      'Fork a bash, zsh or fish that leasemux launched, with the shell_state preference on.',
    );
  }

  const staleReason = whyStateIsStale(source);
  call.note({ terminal: `${workspace.name}:${name}`, detail: `from ${source.address}` });
  const { profile, scrubbed } = source.record;
  const cwd = [state.cwd, source.cwd, workspace.root ?? ''].find(isDirectory) ?? call.paths.home;
  const { outcome, terminal } = await launchTerminal(call, workspace, {
    name,
    cwd,
    ...shellFromRecord(call, source.record),
    environment: environmentOfShell(source),
    record: { profile, scrubbed },
  });
  const warnings = workspace.managed ? await saveBestEffort(saveAndInstallHooks(call)) : [];
  if (staleReason && outcome === 'launched')
    warnings.push(`${terminal.address} has an earlier state of ${source.address}: ${staleReason}.`);
  return { outcome, terminal: await describeTerminal(call, terminal), warnings };
}
