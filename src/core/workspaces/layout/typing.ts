import type { Call } from '../../context.js';
import { isAgent } from '../../leases/lease-state.js';
import { without } from '../../system/environment.js';
import { helperArgv } from '../../system/helpers.js';
import { identify } from '../../system/identity.js';
import { runUnattended } from '../../system/unattended.js';
import type { TypingJob, TypingOrder } from '../../terminals/typist.js';
import type { Place } from '../survey.js';
import type { Build } from './build.js';

/** Enough for ordinary shells, so that whoever writes next comes after the layout's commands. */
const PATIENCE_MS = 2000;

/**
 * Has a process of its own type the panes' commands, and returns its warnings. An rc file may ask a
 * question, which the person can answer only after `open` has returned.
 */
export async function typeCommands(call: Call, place: Place, build: Build): Promise<string[]> {
  const warnings: string[] = [];
  const jobs = [...build.specs].flatMap(([{ name, commands }, spec]): TypingJob[] => {
    if (commands.length === 0) return [];
    const terminal = place.terminals.find(({ record }) => record?.id === spec.record);
    const process = terminal && !terminal.exited && identify(terminal.pid);
    if (!terminal?.paneId || !process) {
      warnings.push(`${terminal?.address ?? name ?? 'A pane'} exited before its commands were typed.`);
      return [];
    }
    const { address, paneId, pid, tty, folders } = terminal;
    return [{ address, paneId, pid, process, tty, folders, commands }];
  });
  if (jobs.length === 0) return warnings;

  const order: TypingOrder = {
    socket: call.tmux.socket.path,
    instance: place.instance ?? undefined,
    agent: isAgent(call.actor) ? call.actor : undefined,
    jobs,
  };
  const { output } = await runUnattended(helperArgv('typist'), {
    cwd: '/',
    // Without the markers and the pane that would make the person's typist count as an agent.
    env: without(call.tmux.env, (name) => name.startsWith('NODE_')),
    input: JSON.stringify(order),
    timeoutMs: PATIENCE_MS,
    signal: call.signal,
    whenLate: 'leave',
  });
  return [...warnings, ...output.split('\n').filter(Boolean)];
}
