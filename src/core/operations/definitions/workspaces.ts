import { listOf, name, toggle, word } from '../../config/validators.js';
import { freeText, operation, optional, required } from '../definition.js';
import { anyTarget, plain, unattended } from './parameters.js';

const inRepository = {
  branch: required('<branch>', name, 'the branch name'),
  dir: optional('--dir <dir>', name, 'any directory in the repository (default: the current directory)'),
};

const workspaces = () => import('../handlers/workspaces.js');
const worktrees = () => import('../handlers/worktrees.js');
const restoring = () => import('../handlers/restore.js');

export const workspaceOperations = {
  open: operation({
    summary: 'Open a directory or a named project as a workspace',
    example: '~/code/api',
    effect: 'change',
    callers: 'anyone',
    parameters: {
      dir: optional(
        '[project]',
        name,
        'any directory in the project, or the name of a tmuxinator or tmuxp project (default: the current directory)',
      ),
      exact: optional('--exact', toggle, 'use this directory instead of searching for the project root'),
      plain,
      layout: optional(
        '--layout <layout>',
        name,
        'create the windows from this tmuxp or tmuxinator file or project',
      ),
      workspace: optional('--workspace <workspace>', name, 'reopen or repair the workspace of this name'),
      repair: optional(
        '--repair',
        toggle,
        'recreate missing declared panes, and finish an interrupted open or worktree add',
      ),
    },
    load: async () => (await workspaces()).open,
  }),
  ls: operation({
    summary: 'List workspaces, sessions and terminals',
    example: '--json',
    effect: 'read',
    callers: 'anyone',
    withoutStore: 'anyone',
    parameters: { target: anyTarget },
    load: async () => (await import('../handlers/list.js')).list,
  }),
  watch: operation({
    summary: 'Report terminals that need your attention, until interrupted',
    example: '--json',
    effect: 'read',
    callers: 'user',
    withoutStore: 'user',
    parameters: {},
    load: async () => (await import('../handlers/watch.js')).watch,
  }),
  statusline: operation({
    summary: 'Print blocked, failed, done and working counts for the tmux status bar',
    example: '',
    effect: 'read',
    callers: 'anyone',
    withoutStore: 'anyone',
    parameters: {},
    load: async () => (await import('../handlers/list.js')).statusline,
  }),
  directories: operation({
    summary: 'List directories to open: recent workspaces and those known to zoxide',
    example: null,
    effect: 'read',
    callers: 'user',
    parameters: {},
    load: async () => (await workspaces()).directories,
  }),
  projects: operation({
    summary: "List the projects in tmuxinator's and tmuxp's folders",
    example: null,
    effect: 'read',
    callers: 'user',
    parameters: {},
    load: async () => (await workspaces()).projects,
  }),
  save: operation({
    summary: 'Save the running workspaces now (also automatic after each change)',
    example: '',
    effect: 'read',
    callers: 'anyone',
    parameters: {
      fromHook: optional('--from-hook', toggle, 'used by tmux hooks: also forget closed sessions'),
      lastClosedIn: optional(
        '--last-closed-in <instance>',
        name,
        'used by tmux hooks: the last session of this server instance was closed',
      ),
    },
    load: async () => (await restoring()).save,
  }),
  restore: operation({
    summary: 'Restore the workspaces that were open when tmux or the machine stopped',
    example: '--dry-run',
    effect: 'change',
    callers: 'user',
    parameters: {
      dryRun: optional('--dry-run', toggle, 'list the workspaces without restoring them'),
      closed: optional('--closed', toggle, 'also restore workspaces whose sessions were closed in tmux'),
    },
    load: async () => (await restoring()).restore,
  }),
  'worktree.add': operation({
    summary: 'Create or reuse a git worktree, and open it',
    example: 'fix/login --agent claude',
    effect: 'change',
    callers: 'anyone',
    parameters: {
      ...inRepository,
      args: optional('[args...]', listOf(word), 'arguments for the agent, after --'),
      base: optional(
        '--base <ref>',
        name,
        "where a new branch starts and lands (default: the main checkout's branch)",
      ),
      agent: optional(
        '--agent <agent>',
        name,
        'start this coding agent; several, separated by commas, get a worktree each',
      ),
      prompt: freeText(optional('--prompt <text>', name, "the agent's first prompt")),
      profile: optional('--profile <profile>', name, 'restrict the agent with this profile'),
      unattended,
      background: optional(
        '--background',
        toggle,
        'do not wait for the setup; the agent still starts after it',
      ),
      plain,
    },
    load: async () => (await worktrees()).add,
  }),
  'worktree.choices': operation({
    summary: 'List the branches and agents for a new worktree, and its default base',
    example: null,
    effect: 'read',
    callers: 'user',
    parameters: { dir: inRepository.dir },
    load: async () => (await worktrees()).choices,
  }),
  'worktree.resume': operation({
    summary: "Wait for a worktree's setup, then start its pending agent",
    example: null,
    effect: 'change',
    callers: 'user',
    parameters: { root: required(null, name, "the worktree's path") },
    load: async () => (await worktrees()).resume,
  }),
  'worktree.rm': operation({
    summary: 'Close and remove a worktree, unless work would be lost. The branch is kept',
    example: 'fix/login',
    effect: 'change',
    callers: 'anyone',
    parameters: {
      ...inRepository,
      branch: required('<branch>', name, "the branch name, or the worktree's path"),
    },
    load: async () => (await worktrees()).remove,
  }),
  changes: operation({
    summary: "Count a checkout's uncommitted changes",
    example: null,
    effect: 'read',
    callers: 'user',
    parameters: { root: required(null, name, "a workspace's root") },
    load: async () => (await worktrees()).changes,
  }),
};
