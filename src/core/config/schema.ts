// The format of `.leasemux.yaml`, and of the user's own `leasemux.yaml`.
import * as kinds from './validators.js';
import { byType } from './json-schema.js';
import { agent } from './agent-schema.js';
import { count, toggle, variableName, variables, word } from './layout/readers.js';
import { ownWindows } from './layout/tmuxp.js';
import {
  about,
  fields,
  list,
  ValidationError,
  named,
  requiredKey,
  notingEmptyKeys,
  refined,
  scalar,
  schemaOf,
  shorthand,
  withSchema,
} from './yaml-reader.js';

const name = scalar(kinds.name);
const positive = refined(count, (value, path) => {
  if (value === 0) throw new ValidationError(path, 'must be above zero');
  return value;
});

const terminalFields = fields({
  command: about('A program, or a line for a shell. The default is bash.', name),
  args: about("The program's arguments.", list(word)),
  cwd: about('Where it starts, from the root.', word),
  env: about('Variables for it.', variables),
  profile: about('The profile that confines it.', name),
  allow_cwd_override: about('An agent may start it elsewhere in the workspace.', toggle),
  allow_sandbox_override: about('An agent may choose its sandbox, within its own ceiling.', toggle),
  shared: about('Every agent of the workspace may read and lease it.', toggle),
});

const commandRule = refined(
  shorthand('command', fields({ command: name, reason: word })),
  ({ command, reason }, path) => ({
    command: requiredKey(command, path, 'command'),
    reason,
  }),
);

const hiddenPath = refined(
  shorthand('path', fields({ path: name, reason: word })),
  ({ path: hidden, reason }, path) => ({
    path: requiredKey(hidden, path, 'path'),
    reason,
  }),
);

const pointer = refined(
  fields({
    from: about(
      'Where a secret is read from, at each launch.',
      scalar(kinds.oneOf('env', 'dotenv', 'file', 'command')),
    ),
    ref: about('The variable, file or command.', name),
    key: about("The secret's name in a dotenv file.", name),
  }),
  ({ from, ref, key }, path) => ({
    from: requiredKey(from, path, 'from'),
    ref: from === 'env' ? ref : requiredKey(ref, path, 'ref'),
    key,
  }),
);

export type SecretPointer = ReturnType<typeof pointer>;
const variable = withSchema<string | SecretPointer>(
  byType('object', schemaOf(pointer), schemaOf(word)),
  (value, path) => (value instanceof Map ? pointer : word)(value, path),
);

const profileFields = fields({
  sandbox: about('What it may write to.', scalar(kinds.oneOf('read-only', 'workspace-write', 'full-access'))),
  network: about('False leaves it only its own loopback.', toggle),
  cwd: about('Where its terminals start, from the root.', word),
  mounts: about('More paths, each `read` or `write`.', named(scalar(kinds.oneOf('read', 'write')))),
  paths: fields({
    hide: about(
      'Paths or glob patterns out of its reach, each perhaps with a `reason` for you.',
      list(hiddenPath),
    ),
    show: about('Paths or glob patterns that are exceptions to `hide`.', list(name)),
  }),
  vars: fields({ hide: about('Names of variables to remove, which may have `*`.', list(name)) }),
  env: about('Variables, each a value or a pointer to a secret.', named(variable, variableName)),
  commands: fields({
    allow: about('If given, no other command runs.', list(commandRule)),
    ask: about('Commands that need your approval.', list(commandRule)),
    deny: about('Commands that never run, each perhaps with a `reason`.', list(commandRule)),
  }),
  policy: about('Scripts that judge each command.', list(name)),
  limits: fields({
    timeout: about('How long one run may take, such as 10m.', scalar(kinds.timeToLive)),
    max_lines: about('Lines of output in one reply.', positive),
    max_bytes: about('Bytes of output in one reply.', positive),
    max_processes: about('Processes in the sandbox.', positive),
  }),
});

const terminal = notingEmptyKeys(terminalFields);
const profile = notingEmptyKeys(profileFields);

const shared = {
  terminals: about('What agents may launch, by name.', named(terminal)),
  profiles: about('What terminals may touch and run, by name.', named(profile)),
};

export const projectFile = fields({
  ...shared,
  windows: about("What `open` builds, in tmuxp's format.", ownWindows),
  worktree: fields({
    copy: about('Files to copy into a new worktree.', list(name)),
    setup: about('Commands to run in a new worktree.', list(name)),
  }),
});
export const userFile = fields({ ...shared, agents: named(agent) });

export type TerminalDeclaration = ReturnType<typeof terminal>;
export type ProfileDeclaration = ReturnType<typeof profile>;
export type ProjectFile = ReturnType<typeof projectFile>;
export type UserFile = ReturnType<typeof userFile>;
