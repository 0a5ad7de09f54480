// Hooks that run `lmx save` after the user changes one of our sessions, so that no lmx has to stay running.
import { shellLine } from '../format/text.js';
import type { Tmux } from './gateway.js';
import { option } from './options.js';
import { both, type Command, equal, isSet, literal, script, when } from './syntax.js';

/** Long enough for a system shutdown, which also closes panes, to finish before anything is saved. */
const SETTLE_SECONDS = 2;

const changeHooks = [
  'window-layout-changed',
  'after-split-window',
  'pane-died',
  'window-linked',
  'window-unlinked',
  'after-rename-window',
  'session-window-changed',
  'window-pane-changed',
].map((hook) => `${hook}[7702]`);
export const CLOSE_HOOK = 'session-closed[7702]';

export const savingHooks = [...changeHooks, CLOSE_HOOK];

export interface SaveProgram {
  argv: readonly string[];
  storePath: string;
}

const clientLine = (tmux: Tmux) => literal(shellLine([tmux.program, '-S', tmux.socket.path]));

// A delayed save must not recreate a state directory that was deleted.
const saveLine = ({ argv, storePath }: SaveProgram) =>
  literal(`${shellLine(['test', '-e', storePath])} && ${shellLine(argv)}`);

// Any output or failure would be shown in a pane.
const quietly = (line: string) => `{ ${line}; } >/dev/null 2>&1; true`;

export function scheduleSave(tmux: Tmux, program: SaveProgram): Command[] {
  const save = quietly(`${clientLine(tmux)} set -su ${option.savePending} && ${saveLine(program)}`);
  return [
    ['set', '-s', option.savePending, '1'],
    ['run-shell', '-b', '-d', String(SETTLE_SECONDS), save],
  ];
}

export function setSavingHooks(tmux: Tmux, program: SaveProgram): Command[] {
  // A hook for a shared window may run in any of its sessions, and only our session has the workspace key.
  const mayBeOurs = `#{||:${isSet(option.workspaceKey)},#{||:#{session_grouped},#{window_linked}}}`;
  const noneIsPending = equal(`#{${option.savePending}}`, '');
  const saveSoon = when(both(mayBeOurs, noneIsPending), scheduleSave(tmux, program));
  // A server that was told to exit refuses new clients. One that only lost its last session stays up until
  // `if -b` finishes, so it still replies. The save runs in the background, because it must outlive the
  // server.
  const later = `trap '' HUP; sleep ${SETTLE_SECONDS}; ${saveLine(program)} --last-closed-in #{${option.instance}}`;
  const onLastClose: Command = [
    'if',
    '-b',
    quietly(`${clientLine(tmux)} display -p '' && #{?#{S:1},false,true} && { (${later}) </dev/null & }`),
    '',
  ];
  // While the server lives on, any number of closed sessions share one save.
  const onOtherClose = when(both('#{S:1}', noneIsPending), scheduleSave(tmux, program));

  return [
    ...changeHooks.map((hook) => ['set-hook', '-g', hook, script([saveSoon])]),
    ['set-hook', '-g', CLOSE_HOOK, script([onLastClose, onOtherClose])],
  ];
}
