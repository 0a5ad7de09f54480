import type { Call } from '../../context.js';
import { isAgent } from '../../leases/lease-state.js';
import { amendTerminalRecord } from '../../store/terminal-records.js';
import { without } from '../../system/environment.js';
import { helperArgv } from '../../system/helpers.js';
import { identify } from '../../system/identity.js';
import { startDetached } from '../../system/unattended.js';
import type { TypingJob, TypingOrder } from '../../terminals/typist.js';
import type { Place } from '../survey.js';
import type { Build } from './build.js';

/**
 * Has a process of its own type the panes' commands, and returns the warnings. An rc file may ask a
 * question, which the person can answer only after `open` has returned.
 */
export function typeCommands(call: Call, place: Place, build: Build): string[] {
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
  // tmux's environment lacks the markers and the pane that would make the person's typist count as an agent.
  const env = without(call.tmux.env, (name) => name.startsWith('NODE_'));
  const pid = startDetached(helperArgv('typist'), env, JSON.stringify(order));
  if (pid === undefined) return [...warnings, 'No process could be started to type the commands.'];
  const typist = identify(pid) ?? undefined;
  const awaiting = [...build.specs].filter(([{ commands }]) => commands.length > 0);
  call.store.transaction(() =>
    awaiting.forEach(([, { record }]) => amendTerminalRecord(call.store, record, { typist })),
  );
  return warnings;
}
