// The format of `.leasemux.yaml`, and of the user's own `leasemux.yaml`.
import { isPassedOn } from '../system/environment.js';
import { agent } from './agent-schema.js';
import { byType } from './json-schema.js';
import { count, toggle, variableName, variables, word } from './layout/readers.js';
import { ownWindows } from './layout/tmuxp.js';
import { network } from './network-schema.js';
import { size } from './size.js';
import * as validators from './validators.js';
import {
  about,
  fields,
  list,
  named,
  notingEmptyKeys,
  refined,
  requiredKey,
  scalar,
  schemaOf,
  shorthand,
  ValidationError,
  withSchema,
} from './yaml-reader.js';

const name = scalar(validators.name);
const positive = refined(count, (value, path) => {
  if (value === 0) throw new ValidationError(path, 'must be greater than zero');
  return value;
});

const terminalFields = fields({
  command: about('A program or a shell command line. Defaults to bash.', name),
  args: about("The program's arguments.", list(word)),
  cwd: about('The working directory, relative to the workspace root.', word),
  env: about('Environment variables to set.', variables),
  size: about('Its columns and rows until you attach to it, such as 160x50.', scalar(size)),
  profile: about('The profile that restricts the terminal.', name),
  allow_cwd_override: about('Let an agent choose another working directory inside the workspace.', toggle),
  allow_sandbox_override: about(
    'Let an agent choose the sandbox, within the limits of its own profile.',
    toggle,
  ),
  shared: about('Let every agent in the workspace read and lease the terminal.', toggle),
});

const commandRule = refined(
  shorthand(
    'command',
    fields({ command: about('The command to match.', name), reason: about('Why the rule exists.', word) }),
  ),
  ({ command, reason }, path) => ({
    command: requiredKey(command, path, 'command'),
    reason,
  }),
);

const hiddenPath = refined(
  shorthand(
    'path',
    fields({ path: about('A path or glob pattern.', name), reason: about('Why it is hidden.', word) }),
  ),
  ({ path: hidden, reason }, path) => ({
    path: requiredKey(hidden, path, 'path'),
    reason,
  }),
);

const secretPointer = refined(
  fields({
    from: about(
      'The source of the secret, which is read at each launch.',
      scalar(validators.oneOf('env', 'dotenv', 'file', 'command')),
    ),
    ref: about('The environment variable, file or command to read it from.', name),
    key: about("The secret's name in a dotenv file.", name),
  }),
  ({ from, ref, key }, path) => ({
    from: requiredKey(from, path, 'from'),
    ref: from === 'env' ? ref : requiredKey(ref, path, 'ref'),
    key,
  }),
);

export type SecretPointer = ReturnType<typeof secretPointer>;
const variable = withSchema<string | SecretPointer>(
  byType('object', schemaOf(secretPointer), schemaOf(word)),
  (value, path) => (value instanceof Map ? secretPointer : word)(value, path),
);

const profileFields = fields({
  sandbox: about(
    'Which files the terminal may write to.',
    scalar(validators.oneOf('read-only', 'workspace-write', 'full-access')),
  ),
  network: about(
    'Set to false to block network access, except loopback, or list the hosts to allow.',
    network,
  ),
  cwd: about('The working directory of its terminals, relative to the workspace root.', word),
  mounts: about(
    'Extra paths to make accessible, each set to `read` or `write`.',
    named(scalar(validators.oneOf('read', 'write'))),
  ),
  paths: fields({
    hide: about(
      'Paths or glob patterns to hide, each with an optional `reason` that is shown to you.',
      list(hiddenPath),
    ),
    show: about('Paths or glob patterns that are exceptions to `hide`.', list(name)),
  }),
  vars: fields({ hide: about('Environment variables to remove. A name may contain `*`.', list(name)) }),
  env: about(
    'Environment variables to set, each to a value or to a reference to a secret.',
    named(variable, variableName),
  ),
  commands: fields({
    allow: about('If set, only these commands may run.', list(commandRule)),
    ask: about('Commands that need your approval.', list(commandRule)),
    deny: about('Commands that are always refused, each with an optional `reason`.', list(commandRule)),
  }),
  policy: about('Scripts that decide whether each command may run.', list(name)),
  limits: fields({
    timeout: about('The maximum duration of one run, such as 10m.', scalar(validators.timeToLive)),
    max_lines: about('The maximum lines of output in one reply.', positive),
    max_bytes: about('The maximum bytes of output in one reply.', positive),
    max_processes: about('The maximum number of processes in the sandbox.', positive),
  }),
});

const terminal = notingEmptyKeys(terminalFields);
const profile = notingEmptyKeys(profileFields);

const commonSections = {
  terminals: about('Terminals that agents may launch, by name.', named(terminal)),
  profiles: about(
    'Profiles, by name. A profile restricts what a terminal may access and run.',
    named(profile),
  ),
};

const workspaceVariable = validators.textThat(
  "a variable's name (letters, digits and _) that tmux or leasemux does not set itself",
  (text) => variableName.parse(text) !== undefined && isPassedOn(text),
);

export const projectFile = fields({
  ...commonSections,
  env: about('Environment variables for every terminal of the workspace.', named(word, workspaceVariable)),
  ports: about(
    'Environment variables that each get a free port, different in each workspace.',
    list(scalar(workspaceVariable)),
  ),
  windows: about("The windows that `lmx open` creates, in tmuxp's format.", ownWindows),
  check: about('The command, or list of commands, that `lmx check` and `lmx land` run.', list(name)),
  worktree: fields({
    copy: about('Files, folders or glob patterns to copy into a new worktree.', list(name)),
    setup: about('Commands to run in a new worktree.', list(name)),
  }),
});
export const userFile = fields({
  ...commonSections,
  agents: about('Coding agents, by name. Add your own, or override a built-in one.', named(agent)),
});

export type TerminalDeclaration = ReturnType<typeof terminal>;
export type ProfileDeclaration = ReturnType<typeof profile>;
export type ProjectFile = ReturnType<typeof projectFile>;
export type UserFile = ReturnType<typeof userFile>;
