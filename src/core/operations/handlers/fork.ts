import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import type { Terminal } from '../../types.js';
import { isDirectory } from '../../system/files.js';
import { pollFor } from '../../system/waiting.js';
import { oversee } from '../../terminals/policy.js';
import { savedState } from '../../terminals/shell/saved-state.js';
import { whyStateIsStale } from '../../terminals/shell/stale-state.js';
import { foregroundShell } from '../../terminals/shell/state.js';
import { describeTerminal } from '../../terminals/status/status.js';
import { environmentOfShell } from '../../launch/environment.js';
import { launchIn } from '../../launch/launch.js';
import { checkTerminalName } from '../../launch/plan.js';
import { activeTerminal, type Aim, find, requireReachable } from '../../workspaces/resolve.js';
import { asAfterthought } from '../../workspaces/save-best-effort.js';
import { keepSaved } from '../../workspaces/save.js';
import { shellLike } from '../../launch/from-record.js';

export async function fork(
  call: Call,
  { name, ...aim }: Aim & { name: string },
): Promise<{ outcome: 'launched' | 'already_running'; terminal: Terminal; warnings: string[] }> {
  checkTerminalName(name);
  const found = await find(call, aim);
  const { place } = found;
  const source = activeTerminal(found);
  requireReachable(call, source);
  // The fork has the source's restrictions, which must be at least the caller's own.
  await oversee(call, source, place.root, 'change');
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
  call.note({ terminal: `${place.name}:${name}`, detail: `from ${source.address}` });
  const { profile, scrubbed } = source.record;
  const cwd = [state.cwd, source.cwd, place.root ?? ''].find(isDirectory) ?? call.paths.home;
  const { outcome, terminal } = await launchIn(call, place, {
    name,
    cwd,
    ...shellLike(call, source.record),
    environment: environmentOfShell(source),
    record: { profile, scrubbed },
  });
  const warnings = place.managed ? await asAfterthought(keepSaved(call)) : [];
  if (staleReason && outcome === 'launched')
    warnings.push(`${terminal.address} has an earlier state of ${source.address}: ${staleReason}.`);
  return { outcome, terminal: await describeTerminal(call, terminal), warnings };
}
