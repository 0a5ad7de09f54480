import type { Call } from '../../context.js';
import { forkTerminal } from '../../launch/fork.js';
import { describeTerminal } from '../../terminals/status/status.js';
import type { Terminal } from '../../types.js';
import type { TargetRef } from '../../workspaces/resolve.js';

export async function fork(
  call: Call,
  { name, ...ref }: TargetRef & { name: string },
): Promise<{ outcome: 'launched' | 'already_running'; terminal: Terminal; warnings: string[] }> {
  const result = await forkTerminal(call, ref, name);
  return { ...result, terminal: await describeTerminal(call, result.terminal) };
}
