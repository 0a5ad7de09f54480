import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { runUnattended } from '../../system/unattended.js';
import { throwIfCancelled } from '../../system/waiting.js';
import { checkDirectory, type Script } from './plan.js';

export const SCRIPT_TIMEOUT_MS = 600_000;

/** Runs a layout's start scripts in order. Returns the warnings. */
export async function runScripts(call: Call, root: string, scripts: readonly Script[]): Promise<string[]> {
  const warnings: string[] = [];
  for (const { line, shell, cwd, env, required } of scripts) {
    throwIfCancelled(call.signal);
    checkDirectory(cwd);
    const { status, output } = await runUnattended([shell, '-c', line], {
      cwd,
      env: { ...call.tmux.env, ...env },
      timeoutMs: SCRIPT_TIMEOUT_MS,
      signal: call.signal,
    });
    throwIfCancelled(call.signal);
    if (status === 0) continue;
    const ending = status === null ? 'was stopped, or took over 10 minutes' : `exited with status ${status}`;
    const lastLines = output.trim().split('\n').slice(-10).join('\n');
    const problem = `\`${line}\` ${ending}${lastLines ? `:\n${lastLines}` : '.'}`;
    if (required) {
      throw new LeasemuxError(
        'workspace_creation_failed',
        `Could not open ${root}: ${problem}`,
        'Correct the script, or do without the layout: --plain',
        { exitCode: status, output: lastLines },
      );
    }
    warnings.push(problem);
  }
  return warnings;
}
