// Every operation, once. The CLI, the TUI, the MCP tools, the library and the reference page are fed from here.
import {
  commaSeparated,
  count,
  duration,
  listOf,
  name,
  oneOf,
  text,
  textThat,
  timeToLive,
  toggle,
  word,
} from '../kinds.js';
import { actorPattern } from '../leases/lease-state.js';
import { statuses } from '../shapes.js';
import { type InputOf, operation, optional, required, type ResultOf } from './definition.js';

const actor = textThat('a name of letters, digits and _ . : @ + -', (given) => actorPattern.test(given));

const aim = {
  target: required('<target>', word, 'WORKSPACE:TERMINAL, :TERMINAL, WORKSPACE or a pane id'),
  instance: optional(null, name, 'refuse if tmux has restarted since this instance was listed'),
  session: optional(null, name, "the caller's own instance of the declared terminal that the target names"),
};
const anyTarget = optional('[target]', word, 'only this workspace or terminal');
const ttl = optional('--ttl <duration>', timeToLive, 'how long it lasts without a write');
const fence = optional('--fence <n>', count, 'write only if the lease still has this fence');
const timeout = optional('--timeout <duration>', duration, 'stop waiting after this long (default: 10m)');
const wait = optional('--wait <duration>', duration, 'wait this long for an approval');
const approvalId = required('<id>', name, 'as lmx approvals shows it');
const inRepository = {
  branch: required('<branch>', name, 'a branch'),
  dir: optional('--dir <dir>', name, 'any directory of the repository (default: the current one)'),
};
const plain = optional('--plain', toggle, 'do without the project file');
const preferenceName = required('<name>', name, 'a preference');

const workspaces = () => import('./handlers/workspaces.js');
const terminals = () => import('./handlers/terminals.js');
const running = () => import('./handlers/running.js');
const setup = () => import('./handlers/setup.js');
const approvals = () => import('./handlers/approvals.js');
const profiles = () => import('./handlers/profiles.js');
const worktrees = () => import('./handlers/worktrees.js');
const restoring = () => import('./handlers/restore.js');
const hosts = () => import('./handlers/hosts.js');
const leases = () => import('./handlers/leases.js');
const settings = () => import('./handlers/settings.js');

export const operations = {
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
      repair: optional('--repair', toggle, 'bring back the declared panes that have gone'),
    },
    load: async () => (await workspaces()).open,
  }),
  ls: operation({
    summary: 'List workspaces, sessions and terminals',
    example: '--json',
    effect: 'look',
    callers: 'anyone',
    parameters: { target: anyTarget },
    load: async () => (await import('./handlers/list.js')).list,
  }),
  watch: operation({
    summary: 'Notify of each terminal that comes to need you, until interrupted',
    example: '--json',
    effect: 'look',
    callers: 'person',
    parameters: {},
    load: async () => (await import('./handlers/list.js')).watch,
  }),
  statusline: operation({
    summary: "Print what is blocked, failed, done and working, for tmux's status bar",
    example: '',
    effect: 'look',
    callers: 'anyone',
    parameters: {},
    load: async () => (await import('./handlers/list.js')).statusline,
  }),
  directories: operation({
    summary: 'List the directories worth opening: recent workspaces, and those that zoxide knows',
    effect: 'look',
    callers: 'person',
    parameters: {},
    load: async () => (await workspaces()).directories,
  }),
  launch: operation({
    summary: 'Start a terminal, unless it runs already',
    example: 'api:dev -- npm run dev',
    effect: 'change',
    callers: 'anyone',
    parameters: {
      ...aim,
      target: required('<target>', word, 'WORKSPACE:NAME or :NAME'),
      program: optional(
        '[program...]',
        listOf(word),
        'after --, a program and its arguments (default: a shell)',
      ),
      cwd: optional('--cwd <dir>', word, "where it starts (default: the workspace's root)"),
      plain,
      profile: optional('--profile <name>', name, 'confine it to this profile'),
      wait,
      agent: optional(
        '--agent <name>',
        name,
        'start claude, codex, gemini or opencode; what follows -- goes to it',
      ),
      prompt: optional('--prompt <text>', name, "the agent's first prompt"),
      sandbox: optional(null, oneOf('none', 'linux_bwrap'), "override the declared terminal's sandbox"),
    },
    load: async () => (await import('./handlers/launch.js')).launch,
  }),
  attach: operation({
    summary: 'Go to a terminal: attach, or inside tmux switch to it',
    example: 'api:dev',
    effect: 'look',
    callers: 'person',
    parameters: { ...aim, instance: { ...aim.instance, cli: '--instance <id>' } },
    load: async () => (await terminals()).attach,
  }),
  send: operation({
    summary: 'Type text or press keys in a terminal',
    example: "api:shell 'npm test'",
    effect: 'change',
    callers: 'anyone',
    parameters: {
      ...aim,
      text: optional('[text]', text, 'literal text; put -- before it if it starts with a dash'),
      keys: optional('--keys <names>', text, "keys to press after the text, such as 'C-c Up'"),
      enter: optional('--no-enter', toggle, 'do not press Enter after the text'),
      fence,
      wait,
      force: optional('--force', toggle, 'for the person: skip the draft and dialog checks, never a lease'),
    },
    load: async () => (await terminals()).send,
  }),
  read: operation({
    summary: "Print a terminal's screen",
    example: 'api:dev --scrollback 200',
    effect: 'look',
    callers: 'anyone',
    parameters: {
      ...aim,
      scrollback: optional('--scrollback <lines>', count, 'include so many lines of history'),
      ansi: optional('--ansi', toggle, 'keep colours'),
      wrapped: optional('--wrapped', toggle, 'break long lines as the screen does'),
      glance: optional(null, toggle, 'a preview, which leaves an agent that is done as done'),
      cursor: optional(
        '--cursor <cursor>',
        name,
        'the next page of an output that was truncated or unfinished',
      ),
    },
    load: async () => (await terminals()).read,
  }),
  status: operation({
    summary: "Show a terminal's status, and the evidence for it",
    example: 'api:claude',
    effect: 'look',
    callers: 'anyone',
    parameters: aim,
    load: async () => (await terminals()).status,
  }),
  run: operation({
    summary: 'Run a command in a shell, and get its output and exit status',
    example: "api:shell 'npm test' --timeout 2m",
    effect: 'change',
    callers: 'anyone',
    parameters: {
      ...aim,
      command: required('<command>', word, 'a command line for that shell'),
      timeout,
      fence,
      wait,
    },
    load: async () => (await running()).run,
  }),
  wait: operation({
    summary: 'Wait for output, a status, silence or the end of a command',
    example: "api:dev --match 'listening on'",
    effect: 'look',
    callers: 'anyone',
    parameters: {
      ...aim,
      match: optional('--match <regex>', name, 'until the output since the last input matches'),
      status: optional(
        '--status <list>',
        commaSeparated(oneOf(...statuses)),
        'until it has one of these statuses',
      ),
      quiet: optional('--quiet <duration>', duration, 'until the screen has not changed for this long'),
      exit: optional('--exit', toggle, 'until the command or program ends'),
      timeout,
    },
    load: async () => (await running()).wait,
  }),
  signal: operation({
    summary: "Signal a terminal's foreground job",
    example: 'api:dev INT',
    effect: 'change',
    callers: 'anyone',
    parameters: {
      ...aim,
      signal: required('<signal>', name, 'a name such as INT or TERM, or a number'),
      fence,
    },
    load: async () => (await running()).signal,
  }),
  kill: operation({
    summary: 'Close a terminal or a whole workspace. No file is deleted',
    example: 'api:dev',
    effect: 'change',
    callers: 'anyone',
    parameters: {
      ...aim,
      confirmed: optional(null, listOf(name), 'refuse if it would close a pane whose id is not listed'),
    },
    load: async () => (await import('./handlers/kill.js')).kill,
  }),

  fork: operation({
    summary: "Start a shell with another's directory, variables, functions and restrictions",
    example: 'api:shell second',
    effect: 'change',
    callers: 'anyone',
    parameters: { ...aim, name: required('<name>', name, "the new terminal's name") },
    load: async () => (await import('./handlers/fork.js')).fork,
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
      agent: optional('--agent <name>', name, 'start this coding agent there'),
      prompt: optional('--prompt <text>', name, "the agent's first prompt"),
      plain,
    },
    load: async () => (await worktrees()).add,
  }),
  'worktree.rm': operation({
    summary: 'Close a worktree and remove its folder, unless it holds work. The branch stays',
    example: 'fix/login',
    effect: 'change',
    callers: 'anyone',
    parameters: inRepository,
    load: async () => (await worktrees()).remove,
  }),
  changes: operation({
    summary: "Count a checkout's uncommitted changes",
    effect: 'look',
    callers: 'person',
    parameters: { root: required(null, name, "a workspace's root") },
    load: async () => (await worktrees()).changes,
  }),

  'lease.acquire': operation({
    summary: 'Become the only writer of a terminal',
    example: 'api:shell --as reviewer --wait 1m',
    effect: 'change',
    callers: 'anyone',
    parameters: {
      ...aim,
      ttl,
      pid: optional('--pid <n>', count, 'end the lease when this process dies'),
      wait: optional('--wait <duration>', duration, 'queue for it this long'),
      attended: optional(null, toggle, 'tie it to this process, which keeps it with attend'),
    },
    load: async () => (await leases()).acquire,
  }),
  'lease.renew': operation({
    summary: 'Extend your lease',
    example: 'api:shell --as reviewer',
    effect: 'change',
    callers: 'anyone',
    parameters: { ...aim, ttl },
    load: async () => (await leases()).renew,
  }),
  'lease.release': operation({
    summary: 'Give a terminal up, or back to the agent that you took it from',
    example: 'api:shell',
    effect: 'change',
    callers: 'anyone',
    parameters: aim,
    load: async () => (await leases()).release,
  }),
  'lease.take': operation({
    summary: 'Take a terminal from whoever holds it',
    example: 'api:shell',
    effect: 'change',
    callers: 'person',
    parameters: aim,
    load: async () => (await leases()).take,
  }),
  'lease.handoff': operation({
    summary: 'Offer your lease to one other actor',
    example: 'api:shell --as lead --to reviewer',
    effect: 'change',
    callers: 'anyone',
    parameters: {
      ...aim,
      to: required('--to <actor>', actor, 'who may acquire it'),
      ttl: optional(
        '--ttl <duration>',
        timeToLive,
        "how long the offer stands (default: the lease's own time)",
      ),
    },
    load: async () => (await leases()).handoff,
  }),
  'lease.show': operation({
    summary: 'Show who holds a terminal, and who waits',
    example: 'api:shell',
    effect: 'look',
    callers: 'anyone',
    parameters: aim,
    load: async () => (await leases()).show,
  }),
  'lease.ls': operation({
    summary: 'List all leases',
    example: '',
    effect: 'look',
    callers: 'anyone',
    parameters: {},
    load: async () => (await leases()).list,
  }),
  attend: operation({
    summary: 'Renew the leases that are tied to this process. Too frequent for the journal',
    effect: 'look',
    callers: 'anyone',
    parameters: { leaving: optional(null, toggle, 'release them instead') },
    load: async () => (await import('./handlers/presence.js')).attend,
  }),
  log: operation({
    summary: 'Show the journal of changes and refusals',
    example: 'api --since 1h',
    effect: 'look',
    callers: 'anyone',
    parameters: {
      target: anyTarget,
      actor: optional('--actor <name>', name, "only this actor's events"),
      since: optional('--since <duration>', duration, 'only this far back'),
      limit: optional('--limit <n>', count, 'only the newest so many'),
      collect: optional(null, toggle, 'false: do not first ask tmux for the events that wait there'),
      after: optional(null, count, 'only events after this id'),
    },
    load: async () => (await import('./handlers/log.js')).log,
  }),

  approvals: operation({
    summary: 'List the commands that wait for approval, and the answers that stand',
    example: '',
    effect: 'look',
    callers: 'anyone',
    parameters: {},
    load: async () => (await approvals()).list,
  }),
  approve: operation({
    summary: "Let an agent's command run once",
    example: '3f9a1c07b2de --always',
    effect: 'change',
    callers: 'person',
    parameters: {
      id: approvalId,
      always: optional('--always', toggle, 'approve its rule for that agent and workspace'),
    },
    load: async () => (await approvals()).approve,
  }),
  deny: operation({
    summary: "Refuse an agent's command",
    example: '3f9a1c07b2de',
    effect: 'change',
    callers: 'person',
    parameters: { id: approvalId },
    load: async () => (await approvals()).deny,
  }),
  revoke: operation({
    summary: 'Take an answer back',
    example: '3f9a1c07b2de',
    effect: 'change',
    callers: 'person',
    parameters: { id: approvalId },
    load: async () => (await approvals()).revoke,
  }),
  'profile.ls': operation({
    summary: 'List the profiles of the current project',
    example: '',
    effect: 'look',
    callers: 'anyone',
    parameters: {},
    load: async () => (await profiles()).list,
  }),
  'profile.explain': operation({
    summary: 'Show a profile as an agent gets it, and its verdict on a command',
    example: "offline 'git push'",
    effect: 'look',
    callers: 'anyone',
    parameters: {
      name: required('<name>', name, 'a profile'),
      command: optional('[command]', word, 'a line to judge'),
    },
    load: async () => (await profiles()).explain,
  }),
  trust: operation({
    summary: 'Trust the project file as it is now',
    example: '~/code/api',
    effect: 'change',
    callers: 'person',
    parameters: {
      dir: optional('[dir]', name, 'any directory of the project (default: the current one)'),
      exact: optional('--exact', toggle, 'use this very directory, without looking for the root'),
      digest: optional(null, name, 'refuse unless the content is still the one that was shown'),
    },
    load: async () => (await setup()).trust,
  }),
  setup: operation({
    summary: 'Show how to register the MCP server with coding agents',
    example: '',
    effect: 'look',
    callers: 'anyone',
    parameters: {
      remove: optional('--remove', toggle, 'take our key, hook and instance id off the tmux server'),
    },
    load: async () => (await setup()).setup,
  }),
  'host.add': operation({
    summary: 'Name another machine, for --host and the TUI',
    example: 'build me@build.example.com',
    effect: 'change',
    callers: 'person',
    parameters: {
      name: required('<name>', name, 'what to call it'),
      destination: optional('[destination]', name, 'as ssh takes it (default: the name)'),
      via: optional(
        '--via <argv>',
        name,
        "a command that carries stdio, in place of ssh, such as 'docker exec -i web'",
      ),
      lmx: optional('--lmx <argv>', name, 'how to start lmx there'),
    },
    load: async () => (await hosts()).add,
  }),
  'host.rm': operation({
    summary: 'Forget a host. Nothing on it is touched',
    example: 'build',
    effect: 'change',
    callers: 'person',
    parameters: { name: required('<name>', name, 'a host') },
    load: async () => (await hosts()).remove,
  }),
  'host.ls': operation({
    summary: 'List the hosts',
    example: '',
    effect: 'look',
    callers: 'anyone',
    parameters: {},
    load: async () => (await hosts()).list,
  }),
  'config.ls': operation({
    summary: 'List the preferences',
    example: '',
    effect: 'look',
    callers: 'anyone',
    parameters: {},
    load: async () => (await settings()).list,
  }),
  'config.get': operation({
    summary: 'Print one preference',
    example: 'takeover_key',
    effect: 'look',
    callers: 'anyone',
    parameters: { name: preferenceName },
    load: async () => (await settings()).get,
  }),
  'config.set': operation({
    summary: 'Change a preference',
    example: 'takeover_key T',
    effect: 'change',
    callers: 'person',
    parameters: { name: preferenceName, value: required('<value>', word, 'its new value') },
    load: async () => (await settings()).set,
  }),
  'config.unset': operation({
    summary: 'Put a preference back to its default',
    example: 'takeover_key',
    effect: 'change',
    callers: 'person',
    parameters: { name: preferenceName },
    load: async () => (await settings()).set,
  }),
};

export type OperationName = keyof typeof operations;
export type Input<Name extends OperationName> = InputOf<(typeof operations)[Name]>;
export type Result<Name extends OperationName> = ResultOf<(typeof operations)[Name]> & { replayed?: true };
