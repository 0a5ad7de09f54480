// tmux-resurrect addresses panes by their position, and replaces a server's only pane. A session that is built while
// it runs could lose that pane or have commands typed into it, so we let it finish first.
import { basename } from 'node:path';
import type { Call } from '../../context.js';
import { LeasemuxError } from '../../errors.js';
import { type ProcessInfo, processes, variableOf } from '../../system/processes.js';
import { pause, pollFor } from '../../system/waiting.js';
import { type PluginState, readPluginState } from '../../tmux/resurrect.js';

const RESTORE_TIMEOUT_MS = 120_000;
/** Each check lists the machine's processes. */
const CHECK_INTERVAL_MS = 500;

/** The names that a script's process has while it starts and runs. */
const scriptRunner = /^(bash|env|continuum.*|restore\.sh)$/;
const continuumScripts = ['continuum.tmux', 'continuum_restore.sh'];

function isRestoring({ pid, name, zombie }: ProcessInfo, server: PluginState): boolean {
  if (zombie || !scriptRunner.test(name)) return false;
  const argv = processes.argv(pid);
  const runsPlugin =
    argv.join(' ').endsWith(` ${server.restoreScript}`) ||
    continuumScripts.includes(basename(argv.at(-1) ?? ''));
  if (!runsPlugin) return false;
  // If the system does not show which server the script belongs to, it may be ours.
  const tmux = variableOf(pid, 'TMUX');
  return typeof tmux !== 'string' || tmux.split(',').at(-2) === String(server.pid);
}

function isBusy(server: PluginState): boolean {
  const isEmpty = server.sessions.length === 0;
  if (!isEmpty && !server.restoreScript) return false;
  // A server without sessions that runs a job may still be loading its plugins for another client.
  const isLoadingConfig = ({ parent, zombie }: ProcessInfo) =>
    isEmpty && !server.keptAlive && parent === server.pid && !zombie && isYoung(server);
  return processes.all().some((one) => isLoadingConfig(one) || isRestoring(one, server));
}

/** tmux-continuum restores only if it is loaded within 10 s of the server's start. */
const isYoung = ({ startedAtSeconds }: PluginState) => Date.now() / 1000 - startedAtSeconds < 10;

/** Returns the plugins' state once no restore is pending or running. Undefined if there is no server. */
export async function waitForResurrect(call: Call): Promise<PluginState | undefined> {
  let hasWaited = false;
  const check = async () => {
    const server = await readPluginState(call.tmux);
    if (server && isBusy(server)) {
      if (!hasWaited) call.onProgress?.("Waiting for tmux's plugins to restore their sessions");
      hasWaited = true;
      await pause(CHECK_INTERVAL_MS);
      return undefined;
    }
    // The restore may have ended between reading the state and listing the processes.
    return { server: server?.restoreScript ? await readPluginState(call.tmux) : server };
  };
  const result = await pollFor(check, {
    timeoutMs: RESTORE_TIMEOUT_MS,
    signal: call.signal,
  });
  if (result) return result.server;
  throw new LeasemuxError(
    'workspace_unavailable',
    `tmux-resurrect is still restoring after ${RESTORE_TIMEOUT_MS / 1000} s.`,
    'Try again when it has finished.',
  );
}
