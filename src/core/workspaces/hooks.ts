// What tmux's hooks run, and their repair after an upgrade has moved node, tmux or leasemux.
import { dirname } from 'node:path';
import type { Context } from '../context.js';
import { isFile } from '../system/files.js';
import { ownArgv } from '../system/helpers.js';
import { reinstallAlarm } from '../tmux/guarded-commands.js';
import { alarmPrograms, savingPrograms } from '../tmux/hook-programs.js';
import { type SaveProgram, scheduleSave, setSavingHooks } from '../tmux/saving.js';
import type { Snapshot } from '../tmux/snapshot.js';
import type { Command } from '../tmux/syntax.js';

function saveProgram({ paths, tmux, store }: Context): SaveProgram {
  const argv = [
    ...['/usr/bin/env', '-u', 'TMUX_PANE'],
    `PATH=${dirname(tmux.program)}:/usr/bin:/bin`,
    `XDG_CONFIG_HOME=${dirname(paths.config)}`,
    `XDG_STATE_HOME=${dirname(paths.state)}`,
    ...ownArgv(),
    ...['save', '--from-hook', '--socket', tmux.socket.path],
  ];
  return { argv, storePath: store.path };
}

export function savingHooksFor(context: Context): Command[] {
  return setSavingHooks(context.tmux, saveProgram(context));
}

const missing = (programs: string[]) => [...new Set(programs)].filter((path) => !isFile(path));

/** The programs that the server's hooks name and that no longer exist. */
export function missingHookPrograms({ savingHook = '', panes }: Snapshot) {
  return { saving: missing(savingPrograms(savingHook)), expiry: missing(panes.flatMap(alarmPrograms)) };
}

/** Sends nothing to tmux unless a hook is broken. */
export async function repairHooks(context: Context, snapshot: Snapshot): Promise<void> {
  const { tmux } = context;
  const { saving, expiry } = missingHookPrograms(snapshot);
  // A process that has outlived its own installation has nothing better to offer.
  if (saving.length > 0 && ownArgv().every(isFile)) {
    // The save picks up the changes that the broken hooks missed.
    const commands = [...savingHooksFor(context), ...scheduleSave(tmux, saveProgram(context))];
    await tmux.request(commands, { repeatable: true });
  }
  for (const pane of snapshot.panes) {
    if (alarmPrograms(pane).some((program) => expiry.includes(program)))
      await reinstallAlarm(tmux, { instance: snapshot.instance, pane });
  }
}
