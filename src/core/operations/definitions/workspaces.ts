import { name, toggle } from '../../config/validators.js';
import { freeText, operation, optional, required } from '../definition.js';
import { anyTarget, plain } from './parameters.js';

const inRepository = {
  branch: required('<branch>', name, 'a branch'),
  dir: optional('--dir <dir>', name, 'any directory of the repository (default: the current one)'),
};

const workspaces = () => import('../handlers/workspaces.js');
const worktrees = () => import('../handlers/worktrees.js');
const restoring = () => import('../handlers/restore.js');

export const workspaceOperations = {
  open: operation({
    summary: 'Open a directory as a workspace',
    example: '~/code/api',
    effect: 'change',
    callers: 'anyone',
    parameters: {
      dir: optional('[dir]', name, 'any directory of the project (default: the current one)'),
      exact: optional('--exact', toggle, 'use this very directory, without looking for the root'),
      plain,
      layout: optional('--layout <file>', name, 'build the windows of this tmuxp or tmuxinator file'),
      repair: optional(
        '--repair',
        toggle,
        'bring back the declared panes that have gone, and finish an interrupted open or worktree add',
      ),
    },
    load: async () => (await workspaces()).open,
  }),
  ls: operation({
    summary: 'List workspaces, sessions and terminals',
    example: '--json',
    effect: 'look',
    callers: 'anyone',
    withoutStore: 'anyone',
    parameters: { target: anyTarget },
    load: async () => (await import('../handlers/list.js')).list,
  }),
  watch: operation({
    summary: 'Notify of each terminal that comes to need you, until interrupted',
    example: '--json',
    effect: 'look',
    callers: 'person',
    withoutStore: 'person',
    parameters: {},
    load: async () => (await import('../handlers/watch.js')).watch,
  }),
  statusline: operation({
    summary: "Print what is blocked, failed, done and working, for tmux's status bar",
    example: '',
    effect: 'look',
    callers: 'anyone',
    withoutStore: 'anyone',
    parameters: {},
    load: async () => (await import('../handlers/list.js')).statusline,
  }),
  directories: operation({
    summary: 'List the directories worth opening: recent workspaces, and those that zoxide knows',
    example: null,
    effect: 'look',
    callers: 'person',
    parameters: {},
    load: async () => (await workspaces()).directories,
  }),
  save: operation({
    summary: 'Save the running workspaces now. tmux also does so after each change',
    example: '',
    effect: 'look',
    callers: 'anyone',
    parameters: {
      fromHook: optional('--from-hook', toggle, "for tmux's hooks: also forget sessions that were closed"),
      lastClosedIn: optional(
        '--last-closed-in <instance>',
        name,
        "for tmux's hooks: this server lost its last session",
      ),
    },
    load: async () => (await restoring()).save,
  }),
  restore: operation({
    summary: 'Bring back the workspaces that stopped when tmux or the machine did',
    example: '--dry-run',
    effect: 'change',
    callers: 'person',
    parameters: {
      dryRun: optional('--dry-run', toggle, 'only say which'),
      closed: optional('--closed', toggle, 'also those whose sessions were closed in tmux'),
    },
    load: async () => (await restoring()).restore,
  }),
  'worktree.add': operation({
    summary: 'Make or reuse a git worktree, and open it',
    example: 'fix/login --agent claude',
    effect: 'change',
    callers: 'anyone',
    parameters: {
      ...inRepository,
      agent: optional('--agent <agent>', name, 'start this coding agent there'),
      prompt: freeText(optional('--prompt <text>', name, "the agent's first prompt")),
      plain,
    },
    load: async () => (await worktrees()).add,
  }),
  'worktree.rm': operation({
    summary: 'Close a worktree and remove its folder, unless it holds work. The branch stays',
    example: 'fix/login',
    effect: 'change',
    callers: 'anyone',
    parameters: { ...inRepository, branch: required('<branch>', name, "a branch, or a worktree's path") },
    load: async () => (await worktrees()).remove,
  }),
  changes: operation({
    summary: "Count a checkout's uncommitted changes",
    example: null,
    effect: 'look',
    callers: 'person',
    parameters: { root: required(null, name, "a workspace's root") },
    load: async () => (await worktrees()).changes,
  }),
};
