// Runs a worktree's code, such as its check or a git hook, in a visible terminal under the profile of its agents.
import { join } from 'node:path';
import type { Call } from '../context.js';
import { isFailure, LeasemuxError } from '../errors.js';
import { formatDuration } from '../format/duration.js';
import { lastBytes, shellWord } from '../format/text.js';
import { planProfile } from '../launch/profile.js';
import { startTerminal } from '../launch/start.js';
import { limits } from '../limits.js';
import { openWorkspace } from '../open/open.js';
import { combine } from '../profiles/profile.js';
import { redact } from '../redact.js';
import { type ReviewedCheckout, workspacesIn } from '../review/checkout.js';
import type { Profile } from '../store/profile-format.js';
import type { Environment } from '../system/environment.js';
import { pollFor, throwIfCancelled } from '../system/waiting.js';
import { finalStatus, stillExists, type TerminalHandle } from '../terminals/handle.js';
import { kill } from '../terminals/kill.js';
import { trimScreen } from '../terminals/read.js';
import { readSessionEnvironment } from '../tmux/environment.js';
import { agentProfileOf } from '../workspaces/agent-profile.js';
import { workspaceKey } from '../workspaces/identity.js';
import { loadInventory, type WorkspaceHandle } from '../workspaces/inventory.js';
import { terminalNamed } from '../workspaces/resolve.js';
import { readRecord } from '../worktrees/record.js';

export interface Job {
  /** The name of its terminal. */
  name: string;
  argv: string[];
  /** Relative to the worktree. */
  folder: string;
  /** Use the environment of the workspace's session, because the caller's is not the user's. */
  inSessionEnvironment?: boolean;
}

export interface JobResult {
  terminal: TerminalHandle;
  exitCode: number;
  output: string;
}

const OUTPUT_LINES = 2000;

const currentWorkspaces = async (call: Call, { worktree }: ReviewedCheckout) =>
  workspacesIn((await loadInventory(call)).workspaces, worktree);

export async function profileForJobs(call: Call, checkout: ReviewedCheckout): Promise<Profile | undefined> {
  const { path } = checkout.worktree;
  const agents = agentProfileOf(call, path, await currentWorkspaces(call, checkout));
  const named = agents ? undefined : readRecord(call, path)?.profile;
  const callers = await planProfile(call, path, named === undefined ? [] : [named]);
  return agents ? combine(agents, callers) : callers;
}

async function workspaceFor(call: Call, checkout: ReviewedCheckout, root: string): Promise<WorkspaceHandle> {
  const running = (await currentWorkspaces(call, checkout)).filter(({ sessionId }) => sessionId);
  const found = running.find((one) => one.root === root) ?? running[0];
  if (found) return found;
  // Without its layout, which would start servers that nobody asked for.
  return (await openWorkspace(call, { key: workspaceKey(root), root }, () => Promise.resolve(null)))
    .workspace;
}

export async function closeJob(call: Call, terminal: TerminalHandle): Promise<void> {
  await kill({ ...call, signal: undefined }, [terminal], () => terminal.remove()).catch((error: unknown) => {
    if (!isFailure(error, 'not_found')) throw error;
  });
}

/** Skips the user's own terminals, and ends a job whose caller was killed, because nobody records its result. */
async function claimName(call: Call, workspace: WorkspaceHandle, wanted: string): Promise<string> {
  for (let suffix = 1; ; suffix++) {
    const name = suffix === 1 ? wanted : `${wanted}-${suffix}`;
    const existing = terminalNamed(workspace, name);
    if (existing && !existing.record?.check) continue;
    if (existing && !existing.exited) await closeJob(call, existing);
    return name;
  }
}

async function sessionEnvironment({ tmux }: Call, { sessionId }: WorkspaceHandle): Promise<Environment> {
  const { global, session } = await readSessionEnvironment(tmux, sessionId ?? '');
  return Object.fromEntries([...global, ...session].map(([name, value]) => [name, value ?? undefined]));
}

async function start(call: Call, checkout: ReviewedCheckout, job: Job): Promise<TerminalHandle> {
  const cwd = join(checkout.worktree.path, job.folder);
  const profile = await profileForJobs(call, checkout);
  const workspace = await workspaceFor(call, checkout, cwd);
  const name = await claimName(call, workspace, job.name);
  const environment = job.inSessionEnvironment ? await sessionEnvironment(call, workspace) : undefined;
  const plan = {
    name,
    cwd,
    program: { argv: job.argv },
    record: { check: true, profile, ...(profile && { scrubbed: true }) },
  };
  try {
    return (await startTerminal(call, workspace, plan, { environment })).terminal;
  } catch (error) {
    // A job that fails at once has a result like any other.
    if (!isFailure(error, 'launch_failed') || typeof error.details.exitCode !== 'number') throw error;
    const current = (await currentWorkspaces(call, checkout)).find(({ key }) => key === workspace.key);
    const terminal = current && terminalNamed(current, name);
    if (!terminal) throw error;
    return terminal;
  }
}

async function exitCodeOf(call: Call, terminal: TerminalHandle): Promise<number> {
  const { pid, address } = terminal;
  const noResult = () =>
    new LeasemuxError(
      'terminal_exited',
      `${address} was closed or restarted, so it has no result.`,
      'Try again.',
    );
  const ended = await pollFor(
    async () => {
      if (!(await stillExists(terminal)) || terminal.pid !== pid) throw noResult();
      const exitCode = terminal.exited ? await finalStatus(terminal) : undefined;
      if (exitCode === null) throw noResult();
      return exitCode === undefined ? undefined : { exitCode };
    },
    { timeoutMs: limits.checkMs, maxPauseMs: 250, signal: call.signal },
  );
  if (ended) return ended.exitCode;
  throw new LeasemuxError(
    'timeout',
    `${address} was still running after ${formatDuration(limits.checkMs)}.`,
    `To see why, run: lmx read ${shellWord(address)}`,
  );
}

export async function runJob(call: Call, checkout: ReviewedCheckout, job: Job): Promise<JobResult> {
  throwIfCancelled(call.signal);
  // A launch that is cancelled would leave its terminal running.
  const terminal = await start({ ...call, signal: undefined }, checkout, job);
  call.onProgress?.(`Waiting for ${terminal.address}`);
  const exitCode = await exitCodeOf(call, terminal).catch(async (error: unknown) => {
    if (isFailure(error, 'cancelled')) await closeJob(call, terminal);
    throw error;
  });
  const screen = redact(await terminal.capture({ scrollback: OUTPUT_LINES }), call.secrets);
  const output = trimScreen(trimScreen(screen).replace(/^Pane is dead.*$(?![^])/m, ''));
  return { terminal, exitCode, output: lastBytes(output, limits.checkOutputBytes) };
}
