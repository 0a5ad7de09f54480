// The part of an agent definition that says what the agent needs when its own process is sandboxed.
import { pattern } from './agent-screen-schema.js';
import { parseHostEntry } from './host-entry.js';
import { variableName, word } from './layout/readers.js';
import * as validators from './validators.js';
import { about, fields, list, named, type Reader, refined, requiredKey, scalar } from './yaml-reader.js';

const matching = (expected: string, form: RegExp) =>
  scalar(validators.textThat(expected, (text) => form.test(text)));

const variable = scalar(variableName);
const location = matching('a path that starts with /, ~/ or $VARIABLE', /^(\/|~\/|\$\w+(\/|$))[^\0]*$/);
const entryName = validators.textThat('a name without /', (text) => /^(?!\.\.?$)[^/\0]+$/.test(text));
const entries = list(scalar(entryName));
const projectEntry = matching(
  "a name in the project's root, such as .mcp.json or .claude/",
  /^(?!\.\.?\/?$)[^/\0]+\/?$/,
);
const fileInProjectFolder = validators.textThat('a file in a folder, such as .helper/.gitignore', (text) =>
  /^(?!\.\.?\/)[^/\0]+\/(?!\.\.?$)[^/\0]+$/.test(text),
);
const host = scalar(
  validators.textThat('a host such as example.com or *.example.com', (text) => !!parseHostEntry(text)),
);

export const record = <T>(reader: Reader<Map<string, T>>) =>
  refined(reader, (map) => Object.fromEntries(map));

export const fileCondition = refined(
  fields({
    path: about(
      'Required. The file, which may start with `~` or `$VARIABLE`. In a list, the first path whose variable is set is used.',
      list(scalar(validators.name)),
    ),
    match: about('Required. A regular expression for its content.', pattern),
  }),
  (given, path) => ({
    path: requiredKey(given.path, path, 'path'),
    match: requiredKey(given.match, path, 'match'),
  }),
);

const folder = refined(
  fields({
    path: about(
      'Required. The folder, which may start with `~` or `$VARIABLE`. In a list, the first path whose variable is set is used.',
      list(location),
    ),
    variable: about("An environment variable to set to the folder's path.", variable),
    login: about(
      'The files in it that hold the login. They are copied, and a refresh is copied back.',
      entries,
    ),
    copy: about('The files in it that the agent gets a copy of. `*` is a wildcard.', entries),
    copy_from: about(
      'Files to copy into it from elsewhere: each name, and its path or list of paths.',
      record(named(list(location), entryName)),
    ),
    read: about(
      'The files and folders in it that the agent can read but not change. `*` is a wildcard.',
      entries,
    ),
  }),
  (given, path) => ({ ...given, path: requiredKey(given.path, path, 'path') }),
);

export const agentSandbox = fields({
  folders: about(
    'The folders that the agent writes to. In the sandbox, a private folder replaces each.',
    list(folder),
  ),
  project_settings: about(
    "The agent's settings in a project, which no sandboxed agent may change. End a folder's name with `/`.",
    list(projectEntry),
  ),
  project_files: about(
    'Files that it cannot start without, in the folders of `project_settings`: each path, and the text to create it with.',
    record(named(word, fileInProjectFolder)),
  ),
  env: about('Environment variables to set in the sandbox.', record(named(word, variableName))),
  hosts: about('The hosts of its model and its login. `--unattended` allows them.', list(host)),
  optional_hosts: about(
    'Hosts that it works without. `--unattended` refuses them without asking you.',
    list(host),
  ),
  endpoint_env: about(
    'Environment variables that hold the URL of a model. `--unattended` allows its host.',
    list(variable),
  ),
  endpoint_settings: about(
    'Settings that hold such a URL, in the first group of `match`.',
    list(fileCondition),
  ),
  login_env_settings: about(
    'Settings that name an environment variable with a key for the model, in the first group of `match`.',
    list(fileCondition),
  ),
});

export type AgentSandbox = ReturnType<typeof agentSandbox>;
export type FileCondition = ReturnType<typeof fileCondition>;
