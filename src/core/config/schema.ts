// The format of `.leasemux.yaml`, and of the user's own `leasemux.yaml`.
import * as kinds from '../kinds.js';
import { agent } from './agent-schema.js';
import { ownWindows } from './layout/tmuxp.js';
import {
  fields,
  list,
  Mistake,
  named,
  needed,
  type Reader,
  refined,
  scalar,
  shorthand,
} from './yaml-reader.js';

const word = scalar(kinds.word);
const name = scalar(kinds.name);
const toggle = scalar(kinds.toggle);
const positive = refined(scalar(kinds.count), (count, path) => {
  if (count === 0) throw new Mistake(path, 'must be above zero');
  return count;
});
const variableName = kinds.textThat("a variable's name: letters, digits and _", (text) =>
  /^[A-Za-z_]\w*$/.test(text),
);

const terminal = fields({
  command: name,
  args: list(word),
  cwd: word,
  env: named(word, variableName),
  profile: name,
  allow_cwd_override: toggle,
  allow_sandbox_override: toggle,
  shared: toggle,
});

const commandRule = refined(
  shorthand('command', fields({ command: name, reason: word })),
  ({ command, reason }, path) => ({
    command: needed(command, path, 'command'),
    reason,
  }),
);

const hiddenPath = refined(
  shorthand('path', fields({ path: name, reason: word })),
  ({ path: hidden, reason }, path) => ({
    path: needed(hidden, path, 'path'),
    reason,
  }),
);

const pointer = refined(
  fields({ from: scalar(kinds.oneOf('env', 'dotenv', 'file', 'command')), ref: name, key: name }),
  ({ from, ref, key }, path) => ({
    from: needed(from, path, 'from'),
    ref: from === 'env' ? ref : needed(ref, path, 'ref'),
    key,
  }),
);

export type SecretPointer = ReturnType<typeof pointer>;
const variable: Reader<string | SecretPointer> = (value, path) =>
  (value instanceof Map ? pointer : word)(value, path);

const profile = fields({
  sandbox: scalar(kinds.oneOf('read-only', 'workspace-write', 'full-access')),
  network: toggle,
  cwd: word,
  mounts: named(scalar(kinds.oneOf('read', 'write'))),
  paths: fields({ hide: list(hiddenPath), show: list(name) }),
  vars: fields({ hide: list(name) }),
  env: named(variable, variableName),
  commands: fields({ allow: list(commandRule), ask: list(commandRule), deny: list(commandRule) }),
  policy: list(name),
  limits: fields({
    timeout: scalar(kinds.timeToLive),
    max_lines: positive,
    max_bytes: positive,
    max_processes: positive,
  }),
});

const shared = { terminals: named(terminal), profiles: named(profile) };

export const projectFile = fields({
  ...shared,
  windows: ownWindows,
  worktree: fields({ copy: list(name), setup: list(name) }),
});
export const userFile = fields({ ...shared, agents: named(agent) });

export type TerminalDeclaration = ReturnType<typeof terminal>;
export type ProfileDeclaration = ReturnType<typeof profile>;
export type ProjectFile = ReturnType<typeof projectFile>;
export type UserFile = ReturnType<typeof userFile>;
