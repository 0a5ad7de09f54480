import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { type LaunchRequest, type LaunchResult, launchTerminal } from '../../launch/launch.js';
import { workspaceToLaunchIn } from '../../open/launch-target.js';
import { describeTerminal } from '../../terminals/status/status.js';
import type { Terminal } from '../../types.js';
import type { TargetRef } from '../../workspaces/resolve.js';
import { parseTarget } from '../../workspaces/target.js';

export async function describeLaunch(
  call: Call,
  { warnings, ...result }: LaunchResult,
): Promise<{
  outcome: 'launched' | 'already_running';
  terminal: Terminal;
  promptDelivered?: boolean;
  warnings?: string[];
}> {
  return {
    ...result,
    terminal: await describeTerminal(call, result.terminal),
    ...(warnings.length > 0 && { warnings }),
  };
}

export async function launch(
  call: Call,
  input: TargetRef & Omit<LaunchRequest, 'name'>,
): ReturnType<typeof describeLaunch> {
  const target = parseTarget(input.target);
  if (target.kind !== 'terminal') {
    throw new LeasemuxError(
      'bad_input',
      'A new terminal needs a name.',
      'Use WORKSPACE:NAME, or :NAME from inside the workspace.',
    );
  }
  const workspace = await workspaceToLaunchIn(call, input, target.workspace);
  return describeLaunch(call, await launchTerminal(call, workspace, { ...input, name: target.terminal }));
}
