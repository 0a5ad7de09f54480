import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { hashHex } from '../../system/digest.js';
import { identify, isProvenDead } from '../../system/identity.js';
import { runInBackground } from '../../system/background.js';
import { pollFor, throwIfCancelled } from '../../system/waiting.js';
import { checkDirectory, type Script } from './plan.js';
import { forgetRun, interruptedRun, recentStatus, recordRun, statusPath } from './script-runs.js';

export const SCRIPT_TIMEOUT_MS = 600_000;

interface Ending {
  status: number | null;
  output: string;
}

/** How the script ended that an interrupted `open` started. Null if it must be run. */
async function earlierEnding(call: Call, root: string, digest: string): Promise<Ending | null> {
  const run = interruptedRun(call, root);
  if (!run) return null;
  if (!isProvenDead(run.process)) call.onProgress?.('Waiting for the start script of an interrupted open');
  const patience = { timeoutMs: SCRIPT_TIMEOUT_MS, maxPauseMs: 200, signal: call.signal };
  const hasEnded = await pollFor(() => isProvenDead(run.process), patience);
  if (run.digest !== digest) return null;
  recordRun(call, root, run);
  const status = recentStatus(call, root);
  return hasEnded && status === null ? null : { status, output: '' };
}

async function runOnce(call: Call, root: string, { line, shell, cwd, env }: Script): Promise<Ending> {
  const digest = hashHex(JSON.stringify([line, cwd]), 32);
  const earlier = await earlierEnding(call, root, digest);
  if (earlier) return earlier;
  forgetRun(call, root);
  return runInBackground([shell, '-c', line], {
    cwd,
    env: { ...call.tmux.env, ...env },
    timeoutMs: SCRIPT_TIMEOUT_MS,
    signal: call.signal,
    statusPath: statusPath(call, root),
    beforeStart(pid) {
      const process = identify(pid);
      if (process) recordRun(call, root, { digest, process });
    },
  });
}

/** Runs a layout's start script, unless an interrupted `open` has. Returns the warnings. */
export async function runScript(call: Call, root: string, script: Script | undefined): Promise<string[]> {
  if (!script) return [];
  throwIfCancelled(call.signal);
  checkDirectory(script.cwd);
  const { status, output } = await runOnce(call, root, script);
  throwIfCancelled(call.signal);
  if (status === 0) return [];
  const ending = status === null ? 'was stopped, or took over 10 minutes' : `exited with status ${status}`;
  const lastLines = output.trim().split('\n').slice(-10).join('\n');
  const problem = `\`${script.line}\` ${ending}${lastLines ? `:\n${lastLines}` : '.'}`;
  if (!script.required) return [problem];
  throw new LeasemuxError(
    'workspace_creation_failed',
    `Could not open ${root}: ${problem}`,
    'Correct the script, or do without the layout: --plain',
    { exitCode: status, output: lastLines },
  );
}
