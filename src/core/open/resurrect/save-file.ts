// Reads what tmux-resurrect had saved when the server started.
import { readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { splitWords } from '../../config/hosts.js';
import type { Environment } from '../../system/environment.js';
import { isDirectory, isEnterable, readIfPossible } from '../../system/files.js';
import type { PluginState } from '../../tmux/resurrect.js';

export interface ListedPane {
  sessionName: string;
  windowIndex: number;
  cwd: string;
  /** Whether tmux-resurrect types a command in it. */
  restartsProgram: boolean;
}

type ProgramOptions = Pick<PluginState, 'programs' | 'defaultPrograms'>;

const DEFAULT_PROGRAMS = 'vi vim view nvim emacs man less more tail top htop irssi weechat mutt';

/** An entry is a pattern for the start of the command, or after `~` for any part. `->` introduces a replacement. */
function matchesEntry(command: string, entry: string): boolean {
  const pattern = entry.replace(/->.*/s, '');
  try {
    return new RegExp(pattern.startsWith('~') ? pattern.slice(1) : `^${pattern}( |$)`).test(command);
  } catch {
    return true;
  }
}

/** True if we cannot tell, so that no command starts twice. */
function isRestarted(command: string, { programs, defaultPrograms }: ProgramOptions): boolean {
  if (command === '' || programs === 'false') return false;
  if (programs === ':all:') return true;
  const entries = splitWords(`${defaultPrograms || DEFAULT_PROGRAMS} ${programs}`);
  return !entries || entries.some((entry) => matchesEntry(command, entry));
}

export function parseSaveFile(text: string, options: ProgramOptions): ListedPane[] {
  return text.split('\n').flatMap((line) => {
    const [kind, sessionName = '', windowIndex, , , , , cwd = '', , , command = ''] = line.split('\t');
    if (kind !== 'pane') return [];
    // Both values start with a colon.
    return {
      sessionName,
      windowIndex: Number(windowIndex),
      cwd: cwd.slice(1).replaceAll('\\ ', ' '),
      restartsProgram: isRestarted(command.slice(1), options),
    };
  });
}

function saveFolderOf({ saveFolder, host }: PluginState, env: Environment): string {
  const home = env.HOME ?? homedir();
  if (saveFolder)
    return saveFolder.replace(/\$HOSTNAME|\$HOME|~/g, (word) => (word === '$HOSTNAME' ? host : home));
  const legacy = join(home, '.tmux/resurrect');
  return isDirectory(legacy)
    ? legacy
    : join(env.XDG_DATA_HOME || join(home, '.local/share'), 'tmux/resurrect');
}

/** Later saves are ignored: they also list the sessions that the user has created since. Undefined if there is none. */
export function readSaveFile(server: PluginState, env: Environment): ListedPane[] | undefined {
  const folder = saveFolderOf(server, env);
  if (!isEnterable(folder)) return undefined;
  const isFromBeforeStart = (path: string) =>
    Math.floor((statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) / 1000) <=
    server.startedAtSeconds;
  const newestFirst = readdirSync(folder)
    .filter((name) => /^tmux_resurrect_.*\.txt$/.test(name))
    .sort()
    .reverse();
  const path = ['last', ...newestFirst].map((name) => join(folder, name)).find(isFromBeforeStart);
  const text = path && readIfPossible(path);
  return text ? parseSaveFile(text, server) : undefined;
}
