import { builtInAgents } from '../../agents/built-in/table.js';
import { size } from '../../config/size.js';
import {
  commaSeparated,
  count,
  duration,
  listOf,
  name,
  oneOf,
  text,
  toggle,
  word,
} from '../../config/validators.js';
import { statuses } from '../../types.js';
import { freeText, operation, optional, required } from '../definition.js';
import { targetParameters, plain, unattended } from './parameters.js';

const agents = [...builtInAgents.keys()];
const fence = optional('--fence <n>', count, 'fail unless the lease still has this fence number');
const timeout = optional('--timeout <duration>', duration, 'stop waiting after this long (default: 10m)');
const wait = optional('--wait <duration>', duration, 'wait up to this long for an approval');
const maxJsonBytes = optional(null, count, 'the maximum size of the text as a JSON string, in bytes');

const terminals = () => import('../handlers/terminals.js');
const client = () => import('../handlers/client.js');
const running = () => import('../handlers/running.js');

export const terminalOperations = {
  launch: operation({
    summary: 'Start a terminal, unless it is already running',
    example: 'api:dev -- npm run dev',
    effect: 'change',
    callers: 'anyone',
    parameters: {
      ...targetParameters,
      target: required('<target>', word, 'WORKSPACE:NAME or :NAME'),
      program: optional(
        '[program...]',
        listOf(word),
        'the program and its arguments, after -- (default: a shell)',
      ),
      cwd: optional('--cwd <dir>', word, 'the working directory (default: the workspace root)'),
      size: optional('--size <size>', size, 'its columns and rows until you attach to it, such as 160x50'),
      plain,
      profile: optional('--profile <profile>', name, 'restrict the terminal with this profile'),
      wait,
      agent: optional(
        '--agent <agent>',
        name,
        `start ${agents.slice(0, -1).join(', ')} or ${agents.at(-1)}; arguments after -- are passed to it`,
      ),
      prompt: freeText(optional('--prompt <text>', name, "the agent's first prompt")),
      unattended,
      scope: optional(
        '--scope <scope>',
        oneOf('own', 'workspace'),
        "which terminals the agent's MCP tools may access: own (the default) or workspace",
      ),
      sandbox: optional(null, oneOf('none', 'linux_bwrap'), "override the declared terminal's sandbox"),
    },
    load: async () => (await import('../handlers/launch.js')).launch,
  }),
  restart: operation({
    summary: 'Restart an exited terminal with the same program',
    example: 'api:dev',
    effect: 'change',
    callers: 'user',
    parameters: targetParameters,
    load: async () => (await import('../handlers/restart.js')).restart,
  }),
  fork: operation({
    summary: "Copy a shell's directory, variables, functions and restrictions to a new terminal",
    example: 'api:shell second',
    effect: 'change',
    callers: 'anyone',
    parameters: { ...targetParameters, name: required('<name>', name, "the new terminal's name") },
    load: async () => (await import('../handlers/fork.js')).fork,
  }),
  attach: operation({
    summary: 'Attach to a terminal, or switch to it from inside tmux',
    example: 'api:dev',
    effect: 'read',
    callers: 'user',
    withoutStore: 'user',
    parameters: { ...targetParameters, instance: { ...targetParameters.instance, cli: '--instance <id>' } },
    load: async () => (await terminals()).attach,
  }),
  client: operation({
    summary: 'Identify the tmux client that shows the caller',
    example: null,
    effect: 'read',
    callers: 'user',
    withoutStore: 'user',
    parameters: {},
    load: async () => (await client()).identify,
  }),
  copy: operation({
    summary: "Copy text to the tmux paste buffer and the calling client's clipboard",
    example: null,
    effect: 'read',
    callers: 'user',
    withoutStore: 'user',
    parameters: { text: freeText(required(null, text, 'the text to copy')) },
    load: async () => (await client()).copy,
  }),
  send: operation({
    summary: 'Type text or press keys in a terminal',
    example: "api:shell 'npm test'",
    effect: 'change',
    callers: 'anyone',
    locksFirst: true,
    parameters: {
      ...targetParameters,
      text: freeText(optional('[text]', text, 'literal text; put -- before it if it starts with a dash')),
      keys: optional('--keys <names>', text, "keys to press after the text, such as 'C-c Up'"),
      enter: optional('--no-enter', toggle, 'do not press Enter after the text'),
      whenIdle: optional('--when-idle', toggle, 'queue the text as a prompt until the coding agent is free'),
      fence,
      wait,
      force: optional(
        '--force',
        toggle,
        'skip the checks for unsent input and dialogs, but not the lease (not for agents)',
      ),
    },
    load: async () => (await terminals()).send,
  }),
  read: operation({
    summary: "Print a terminal's screen",
    example: 'api:dev --scrollback 200',
    effect: 'read',
    callers: 'anyone',
    withoutStore: 'user',
    parameters: {
      ...targetParameters,
      scrollback: optional('--scrollback <lines>', count, 'include this many lines of history'),
      ansi: optional('--ansi', toggle, 'keep colours'),
      wrapped: optional('--wrapped', toggle, 'wrap long lines as they appear on screen'),
      glance: optional(null, toggle, "read as a preview, without clearing an agent's done status"),
      cursor: optional('--cursor <cursor>', name, 'continue reading truncated or unfinished output'),
      maxJsonBytes,
    },
    load: async () => (await terminals()).read,
  }),
  status: operation({
    summary: "Show a terminal's status and the evidence for it",
    example: 'api:claude',
    effect: 'read',
    callers: 'anyone',
    parameters: targetParameters,
    load: async () => (await import('../handlers/status.js')).status,
  }),
  run: operation({
    summary: 'Run a shell command and return its output and exit status',
    example: "api:shell 'npm test' --timeout 2m",
    effect: 'change',
    callers: 'anyone',
    locksFirst: true,
    parameters: {
      ...targetParameters,
      command: freeText(required('<command>', word, 'the command line, in the syntax of that shell')),
      timeout,
      fence,
      wait,
      maxJsonBytes,
    },
    load: async () => (await running()).run,
  }),
  wait: operation({
    summary: 'Wait for output, a status, silence or the end of a command',
    example: "api:dev --match 'listening on'",
    effect: 'read',
    callers: 'anyone',
    endsWithCaller: true,
    parameters: {
      ...targetParameters,
      match: freeText(
        optional('--match <regex>', name, 'wait until the output since the last input matches'),
      ),
      status: optional(
        '--status <statuses>',
        commaSeparated(oneOf(...statuses)),
        'wait until the terminal has one of these statuses',
      ),
      quiet: optional('--quiet <duration>', duration, 'wait until the screen has not changed for this long'),
      exit: optional('--exit', toggle, 'wait until the command or program exits'),
      timeout,
      maxJsonBytes,
    },
    load: async () => (await running()).wait,
  }),
  signal: operation({
    summary: "Send a signal to a terminal's foreground job",
    example: 'api:dev INT',
    effect: 'change',
    callers: 'anyone',
    parameters: {
      ...targetParameters,
      signal: required('<signal>', name, 'a name such as INT or TERM, or a number'),
      fence,
    },
    load: async () => (await running()).signal,
  }),
  kill: operation({
    summary: 'Close a terminal or a workspace, without deleting any files',
    example: 'api:dev',
    effect: 'change',
    callers: 'anyone',
    parameters: {
      ...targetParameters,
      confirmed: optional(null, listOf(name), 'fail if this would close a pane whose id is not listed'),
    },
    load: async () => (await import('../../workspaces/kill.js')).killTarget,
  }),
};
