import { builtInAgents } from '../../agents/built-in/table.js';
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
import { targetParameters, plain } from './parameters.js';

const agents = [...builtInAgents.keys()];
const fence = optional('--fence <n>', count, 'write only if the lease still has this fence');
const timeout = optional('--timeout <duration>', duration, 'stop waiting after this long (default: 10m)');
const wait = optional('--wait <duration>', duration, 'wait this long for an approval');
const maxJsonBytes = optional(null, count, 'the most bytes that the text may take as a JSON string');

const terminals = () => import('../handlers/terminals.js');
const client = () => import('../handlers/client.js');
const running = () => import('../handlers/running.js');

export const terminalOperations = {
  launch: operation({
    summary: 'Start a terminal, unless it runs already',
    example: 'api:dev -- npm run dev',
    effect: 'change',
    callers: 'anyone',
    parameters: {
      ...targetParameters,
      target: required('<target>', word, 'WORKSPACE:NAME or :NAME'),
      program: optional(
        '[program...]',
        listOf(word),
        'after --, a program and its arguments (default: a shell)',
      ),
      cwd: optional('--cwd <dir>', word, "where it starts (default: the workspace's root)"),
      plain,
      profile: optional('--profile <profile>', name, 'confine it to this profile'),
      wait,
      agent: optional(
        '--agent <agent>',
        name,
        `start ${agents.slice(0, -1).join(', ')} or ${agents.at(-1)}; what follows -- goes to it`,
      ),
      prompt: freeText(optional('--prompt <text>', name, "the agent's first prompt")),
      sandbox: optional(null, oneOf('none', 'linux_bwrap'), "override the declared terminal's sandbox"),
    },
    load: async () => (await import('../handlers/launch.js')).launch,
  }),
  restart: operation({
    summary: 'Start a terminal that has exited again, with the same program',
    example: 'api:dev',
    effect: 'change',
    callers: 'person',
    parameters: targetParameters,
    load: async () => (await import('../handlers/restart.js')).restart,
  }),
  fork: operation({
    summary: "Start a shell with another's directory, variables, functions and restrictions",
    example: 'api:shell second',
    effect: 'change',
    callers: 'anyone',
    parameters: { ...targetParameters, name: required('<name>', name, "the new terminal's name") },
    load: async () => (await import('../handlers/fork.js')).fork,
  }),
  attach: operation({
    summary: 'Go to a terminal: attach, or inside tmux switch to it',
    example: 'api:dev',
    effect: 'look',
    callers: 'person',
    withoutStore: 'person',
    parameters: { ...targetParameters, instance: { ...targetParameters.instance, cli: '--instance <id>' } },
    load: async () => (await terminals()).attach,
  }),
  client: operation({
    summary: 'Name the tmux client through which the person is looking',
    example: null,
    effect: 'look',
    callers: 'person',
    withoutStore: 'person',
    parameters: {},
    load: async () => (await client()).identify,
  }),
  copy: operation({
    summary: "Put text in tmux's paste buffer, and on the calling client's clipboard",
    example: null,
    effect: 'look',
    callers: 'person',
    withoutStore: 'person',
    parameters: { text: freeText(required(null, text, 'what to copy')) },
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
    withoutStore: 'person',
    parameters: {
      ...targetParameters,
      scrollback: optional('--scrollback <lines>', count, 'include so many lines of history'),
      ansi: optional('--ansi', toggle, 'keep colours'),
      wrapped: optional('--wrapped', toggle, 'break long lines as the screen does'),
      glance: optional(null, toggle, 'a preview, which leaves an agent that is done as done'),
      cursor: optional(
        '--cursor <cursor>',
        name,
        'the next page of an output that was truncated or unfinished',
      ),
      maxJsonBytes,
    },
    load: async () => (await terminals()).read,
  }),
  status: operation({
    summary: "Show a terminal's status, and the evidence for it",
    example: 'api:claude',
    effect: 'look',
    callers: 'anyone',
    parameters: targetParameters,
    load: async () => (await terminals()).status,
  }),
  run: operation({
    summary: 'Run a command in a shell, and get up to 256 KiB of its output and its exit status',
    example: "api:shell 'npm test' --timeout 2m",
    effect: 'change',
    callers: 'anyone',
    locksFirst: true,
    parameters: {
      ...targetParameters,
      command: freeText(required('<command>', word, 'a command line for that shell')),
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
    effect: 'look',
    callers: 'anyone',
    endsWithCaller: true,
    parameters: {
      ...targetParameters,
      match: freeText(optional('--match <regex>', name, 'until the output since the last input matches')),
      status: optional(
        '--status <statuses>',
        commaSeparated(oneOf(...statuses)),
        'until it has one of these statuses',
      ),
      quiet: optional('--quiet <duration>', duration, 'until the screen has not changed for this long'),
      exit: optional('--exit', toggle, 'until the command or program ends'),
      timeout,
      maxJsonBytes,
    },
    load: async () => (await running()).wait,
  }),
  signal: operation({
    summary: "Signal a terminal's foreground job",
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
    summary: 'Close a terminal or a whole workspace. No file is deleted',
    example: 'api:dev',
    effect: 'change',
    callers: 'anyone',
    parameters: {
      ...targetParameters,
      confirmed: optional(null, listOf(name), 'refuse if it would close a pane whose id is not listed'),
    },
    load: async () => (await import('../handlers/kill.js')).kill,
  }),
};
