// Starts one planned terminal in an open workspace: authorize it, spawn it under the launch lock, and wait for it.
import type { Call } from '../context.js';
import { asFailure, isFailure, LeasemuxError } from '../errors.js';
import { waitUntil } from '../leases/changes.js';
import { isAgent } from '../leases/lease-state.js';
import { limits } from '../limits.js';
import type { Permit } from '../profiles/approvals.js';
import { ceilingNames } from '../profiles/ceiling.js';
import { combine, confines } from '../profiles/profile.js';
import { withLock } from '../store/queues.js';
import { randomHex } from '../system/digest.js';
import type { Environment } from '../system/environment.js';
import { keepSecrets } from '../system/secret-keeper.js';
import { pollFor } from '../system/waiting.js';
import { TmuxTerminal } from '../terminals/backends/tmux.js';
import { terminalGone, type TerminalHandle } from '../terminals/handle.js';
import { STARTUP_TIMEOUT_MS } from '../terminals/input/readiness.js';
import { kill } from '../terminals/kill.js';
import { clearRemainOnExit } from '../tmux/spawn.js';
import { type Inventory, loadInventory, type WorkspaceHandle } from '../workspaces/inventory.js';
import { terminalNamed } from '../workspaces/resolve.js';
import { rememberAgentProfile } from '../workspaces/agent-profile.js';
import { confinedAgentFields } from './confined-agent.js';
import { checkAgentCapacity } from './delegation.js';
import { launchLock } from './locks.js';
import { authorizeProgram, buildStartCommand, serveSecrets, type ServedSecrets } from './prepare.js';
import { checkProfileUnchanged } from './profile.js';
import { isFallbackShell, isShell, recordFieldsFor } from './program.js';
import { currentStateOf, pinnedTmuxOf, spawnReserved } from './spawn.js';
import { type LeaseTerms, waitForStartup } from './startup.js';
import type { TerminalPlan } from './terminal-plan.js';

export interface StartOptions {
  /** The environment to inherit. Defaults to the caller's. */
  environment?: Environment;
  /** The lease that the caller keeps afterwards. By default the terminal is left free. */
  lease?: LeaseTerms;
}

export interface StartResult {
  outcome: 'launched' | 'already_running';
  terminal: TerminalHandle;
  warnings: string[];
}

/** The fallback shell that occupies the plan's name, if the plan starts a program and so needs to replace it. */
function fallbackShellFor(
  plan: TerminalPlan,
  terminal: TerminalHandle | undefined,
): TmuxTerminal | undefined {
  const occupiesName =
    terminal instanceof TmuxTerminal && !terminal.exited && isFallbackShell(terminal.record);
  return occupiesName && !plan.record?.shell ? terminal : undefined;
}

/** Starts the terminal unless its program is already running. An exited terminal of that name is replaced. */
export async function startTerminal(
  call: Call,
  workspace: WorkspaceHandle,
  requested: TerminalPlan,
  { environment, lease }: StartOptions = {},
): Promise<StartResult> {
  const named = terminalNamed(workspace, requested.name);
  // A restored terminal keeps its restrictions when its program is launched again without naming them.
  const restored = fallbackShellFor(requested, named)?.record?.profile;
  const profile = restored ? combine(restored, requested.record?.profile) : requested.record?.profile;
  const plan = {
    ...requested,
    record: {
      ...recordFieldsFor(requested.program),
      ...requested.record,
      profile,
      ...confinedAgentFields({ ...requested.record, profile }),
      cwd: requested.cwd,
      ...(isAgent(call.actor) && { ceiling: ceilingNames(call), scrubbed: true }),
    },
  };
  const needsAuthorization =
    profile !== undefined && (named?.exited !== false || fallbackShellFor(plan, named) !== undefined);
  const token = randomHex(32);
  let result: StartResult;
  let mayHaveRun = false;
  let permit: Permit | undefined;
  let secrets: ServedSecrets | undefined;
  try {
    // Before taking the lock, because a policy script or a password manager can be slow.
    if (needsAuthorization) {
      permit = await authorizeProgram(call, workspace, plan, profile);
      secrets = await serveSecrets(call, profile);
    }
    result = await withLock(call, launchLock(call), async (): Promise<StartResult> => {
      const inventory = await loadInventory(call);
      const current = currentStateOf(workspace, inventory);
      const existing = terminalNamed(current, plan.name);
      const shell = fallbackShellFor(plan, existing);
      const releaseName =
        shell && (await (await import('./fallback-shell.js')).planRelease(call, current, shell));
      const running = existing?.exited || releaseName ? undefined : existing;
      checkProfileUnchanged(call, inventory.workspaces, plan.record, running);
      if (running) return { outcome: 'already_running', terminal: running, warnings: [] };
      // It was running when we skipped the authorization, and has ended since.
      if (profile && !needsAuthorization) throw terminalGone(`${workspace.name}:${plan.name}`);
      if (!existing) checkCapacity(call, inventory);
      const leads = plan.record.codingAgent?.delegation?.leads;
      if (leads && isAgent(call.actor)) checkAgentCapacity(leads, inventory.workspaces);

      const withSecrets = {
        ...plan,
        program: { ...plan.program, secretsSocket: secrets?.socket },
        record: { ...plan.record, secretsCheck: secrets?.fingerprint },
      };
      const command = await buildStartCommand(call, workspace, withSecrets, token, environment);
      const warning = await releaseName?.();
      rememberAgentProfile(call, workspace.root, plan.record);
      mayHaveRun = true;
      const terminal = await spawnReserved(call, workspace, withSecrets, {
        token,
        command,
        bordered: lease !== undefined,
        replaces: existing?.exited ? existing : undefined,
      });
      return { outcome: 'launched', terminal, warnings: warning ? [warning] : [] };
    });
    if (secrets && result.outcome === 'launched') {
      await keepSecrets({ pid: result.terminal.pid, folder: result.terminal.folders.root }, secrets.values);
      await pollFor(secrets.wasTaken, { timeoutMs: STARTUP_TIMEOUT_MS });
    }
  } catch (error) {
    if (!mayHaveRun) permit?.restore();
    throw error;
  } finally {
    secrets?.close();
  }

  const { outcome, terminal } = result;
  if (outcome === 'already_running') {
    permit?.restore();
    await waitUntil(call, terminal, STARTUP_TIMEOUT_MS, () => terminal.lease.grant?.state !== 'reserved');
    return result;
  }
  try {
    await waitForStartup(call, terminal, {
      token,
      isShell: isShell(plan.program),
      isSandboxed: confines(profile),
      lease,
    });
  } catch (error) {
    // A failed pane stays open so that the user can read it. Nobody could read a headless terminal.
    throw terminal.paneId ? error : await closeFailedTerminal(call, terminal, asFailure(error));
  }
  // The user's default shell closes on Ctrl-D, as it does anywhere else in tmux.
  if (plan.program.argv.length === 0 && terminal.paneId)
    await clearRemainOnExit(pinnedTmuxOf(call, workspace), terminal.paneId);
  return result;
}

/** Returns the error to report: `failure`, extended if the terminal could not be closed. */
async function closeFailedTerminal(
  call: Call,
  terminal: TerminalHandle,
  failure: LeasemuxError,
): Promise<LeasemuxError> {
  const cleanupCause = await kill({ ...call, signal: undefined }, [terminal], () => terminal.remove()).then(
    (survivors) => survivors.map(({ name, pid }) => `${name} (pid ${pid}) is still running.`).join(' '),
    (error: unknown) => (isFailure(error, 'not_found') ? '' : asFailure(error).message),
  );
  if (!cleanupCause) return failure;
  const message = `${failure.message} Closing it failed too: ${cleanupCause}`;
  return new LeasemuxError('launch_failed', message, 'Kill the remaining processes by pid.', {
    causes: [failure.message, cleanupCause],
  });
}

function checkCapacity({ actor }: Call, { workspaces }: Inventory): void {
  const owned = workspaces
    .flatMap(({ terminals }) => terminals)
    .filter(({ record }) => record?.owner === actor && record.ceiling);
  if (!isAgent(actor) || owned.length < limits.terminalsPerAgent) return;
  throw new LeasemuxError(
    'operation_capacity',
    `${actor} has reached the limit of ${limits.terminalsPerAgent} terminals.`,
    'Close one first.',
  );
}
