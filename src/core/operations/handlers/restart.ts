import type { Call } from '../../context.js';
import { restartTerminal } from '../../open/restart.js';
import { describeTerminal } from '../../terminals/status/status.js';
import type { Terminal } from '../../types.js';
import type { TargetRef } from '../../workspaces/resolve.js';

export async function restart(
  call: Call,
  ref: TargetRef,
): Promise<{ outcome: 'launched' | 'already_running'; terminal: Terminal; warnings?: string[] }> {
  const result = await restartTerminal(call, ref);
  return { ...result, terminal: await describeTerminal(call, result.terminal) };
}
