import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { formatDuration } from '../../format/duration.js';
import { limits } from '../../limits.js';
import { runInBackground } from '../../system/background.js';
import { hashHex } from '../../system/digest.js';
import { identify, isProvenDead } from '../../system/identity.js';
import { pollFor, throwIfCancelled } from '../../system/waiting.js';
import type { WorkspaceIdentity } from '../../workspaces/identity.js';
import { checkDirectory, type Script } from './plan.js';
import { removeRun, interruptedRun, recentStatus, recordRun, statusPath } from './script-runs.js';

interface ScriptResult {
  status: number | null;
  output: string;
}

/** The result of the script that an interrupted `open` started. Null if the script must be run. */
async function interruptedRunResult(call: Call, key: string, digest: string): Promise<ScriptResult | null> {
  const run = interruptedRun(call, key);
  if (!run) return null;
  if (!isProvenDead(run.process)) call.onProgress?.('Waiting for the start script of an interrupted open');
  const pollOptions = { timeoutMs: limits.startScriptMs, maxPauseMs: 200, signal: call.signal };
  const hasEnded = await pollFor(() => isProvenDead(run.process), pollOptions);
  if (run.digest !== digest) return null;
  recordRun(call, key, run);
  const status = recentStatus(call, key);
  return hasEnded && status === null ? null : { status, output: '' };
}

async function runOnce(call: Call, key: string, { line, shell, cwd, env }: Script): Promise<ScriptResult> {
  const digest = hashHex(JSON.stringify([line, cwd]), 32);
  const earlier = await interruptedRunResult(call, key, digest);
  if (earlier) return earlier;
  removeRun(call, key);
  return runInBackground([shell, '-c', line], {
    cwd,
    env: { ...call.tmux.env, ...env },
    timeoutMs: limits.startScriptMs,
    signal: call.signal,
    statusPath: statusPath(call, key),
    beforeStart(pid) {
      const process = identify(pid);
      if (process) recordRun(call, key, { digest, process });
    },
  });
}

/** Runs a layout's start script, unless an interrupted `open` already did. Returns warnings. */
export async function runScript(
  call: Call,
  { key, root }: WorkspaceIdentity,
  script: Script | undefined,
): Promise<string[]> {
  if (!script) return [];
  throwIfCancelled(call.signal);
  checkDirectory(script.cwd);
  const { status, output } = await runOnce(call, key, script);
  throwIfCancelled(call.signal);
  if (status === 0) return [];
  const reason =
    status === null
      ? `was stopped, or timed out after ${formatDuration(limits.startScriptMs)}`
      : `exited with status ${status}`;
  const lastLines = output.trim().split('\n').slice(-10).join('\n');
  const problem = `\`${script.label ?? script.line}\` ${reason}${lastLines ? `:\n${lastLines}` : '.'}`;
  if (!script.required) return [problem];
  throw new LeasemuxError(
    'workspace_creation_failed',
    `Could not open ${root}: ${problem}`,
    'Fix the script. Use --plain to ignore the layout.',
    { exitCode: status, output: lastLines },
  );
}
