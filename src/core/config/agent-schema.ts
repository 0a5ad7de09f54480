// The format of an agent definition, for both the built-in agents and `agents` in the user's `leasemux.yaml`.
import { agentSandbox, fileCondition, record } from './agent-sandbox-schema.js';
import { inputBox, matcher, pattern, statusRule } from './agent-screen-schema.js';
import { placeholders, placeholdersIn, templateProblem } from './agent-templates.js';
import { toggle, variableName, word } from './layout/readers.js';
import * as validators from './validators.js';
import { about, fields, list, named, refined, requiredKey, scalar, ValidationError } from './yaml-reader.js';

const builtInNames = [
  'claude',
  'codex',
  'gemini',
  'opencode',
  'copilot',
  'qwen',
  'pi',
  'cline',
  'continue',
  'kilo',
  'crush',
] as const;
const transcriptReaders = ['claude', 'codex', 'gemini', 'opencode', 'copilot', 'qwen', 'pi', 'kilo'] as const;

const name = scalar(validators.name);
const variable = scalar(variableName);
const version = scalar(validators.textThat('a version such as 1.2.3', (text) => /^\d+(\.\d+)*$/.test(text)));
const fileName = scalar(
  validators.textThat('a file name with an extension', (text) => /^\w[\w.-]*\.\w+$/.test(text)),
);

const template = (key: keyof typeof placeholders) =>
  refined(word, (text, path) => {
    const problem = templateProblem(text, placeholders[key]);
    if (problem) throw new ValidationError(path, problem);
    return text;
  });

const generatedFile = refined(
  fields({
    name: about("Required. The file's name.", fileName),
    text: about("Required. The file's content.", template('launch')),
  }),
  (given, path) => ({
    name: requiredKey(given.name, path, 'name'),
    text: requiredKey(given.text, path, 'text'),
  }),
);

const launchOption = refined(
  fields({
    args: about('Arguments to add after your own.', list(template('launch'))),
    first: about('Set to true to put `args` before your own arguments.', toggle),
    env: about('Environment variables to set.', record(named(template('launch'), variableName))),
    file: about("A file to create in the terminal's state folder. `{{file}}` is its path.", generatedFile),
    unless: about(
      'Skip this option if any of these holds, so that it never replaces a setting of yours.',
      fields({
        arg: about('One of your arguments matches this regular expression.', pattern),
        env: about('This environment variable is set.', variable),
        file: about('A file has this content.', fileCondition),
      }),
    ),
  }),
  (option, path) => {
    const used = [...(option.args ?? []), ...Object.values(option.env ?? {})].flatMap(placeholdersIn);
    if (used.includes('file') || used.includes('file_url')) requiredKey(option.file, path, 'file');
    return option;
  },
);

export const agent = fields({
  extends: about(
    'The built-in agent to start from, or `none`. Defaults to the built-in agent with the same name.',
    scalar(validators.oneOf(...builtInNames, 'none')),
  ),
  title: about("The agent's full name, which `lmx setup` shows.", name),

  process: about(
    "Other program names that identify this agent, in addition to the agent's name.",
    list(name),
  ),
  node_only: about(
    'Set to true if other programs have the same name. A name then counts only for a command that Node.js runs.',
    toggle,
  ),
  script: about(
    'Endings of script paths that identify this agent, for a script with a common name such as `cli.js`.',
    list(name),
  ),
  markers: about(
    'Environment variables that the agent sets for the commands that it runs. They identify a caller as this agent.',
    list(variable),
  ),

  status: about(
    'Rules that detect the status from the screen. The first match wins, and your rules are tried before the built-in ones.',
    list(statusRule),
  ),
  input_box: about('How to find the input box on the screen. Replaces the built-in definition.', inputBox),
  queued: about(
    'What the screen shows while a prompt is queued behind the running turn. Replaces the built-in definition.',
    matcher,
  ),
  shell_escape: about(
    'What to put before a prompt that starts with `!`, so that it does not run as a shell command. Defaults to a space.',
    word,
  ),
  transcript: about(
    "The built-in reader that understands the agent's transcripts.",
    scalar(validators.oneOf(...transcriptReaders)),
  ),

  command: about("The program that `lmx launch --agent` starts. Defaults to the agent's name.", name),
  args: about('Arguments to pass to the program at every launch.', list(word)),
  min_version: about('The oldest version known to accept the arguments in this definition.', version),
  login_env: about(
    'The environment variables that the agent needs to log in and reach its model.',
    list(variable),
  ),
  accepts_prompt: about('Set to false if the agent cannot take a first prompt as an argument.', toggle),
  prompt_flag: about(
    'The flag that passes the first prompt, or `--`. Without it, the prompt is the last argument.',
    name,
  ),
  launch: about(
    'What to add to each launch, such as the MCP server or a conversation id, under names of your choice. An option replaces the built-in one with the same name, and `{}` removes it.',
    record(named(launchOption)),
  ),
  unattended: about(
    'What `--unattended` adds to skip its permission prompts, in the format of `launch`. An option replaces the one with the same name there.',
    record(named(launchOption)),
  ),
  sandbox: about(
    'What the agent needs when its own process is sandboxed. Without this, it cannot be. A list is added to the built-in one.',
    agentSandbox,
  ),
  resume: about('The arguments that resume the conversation `{{id}}`.', list(template('resume'))),
  registration: about(
    'The instructions that `lmx setup` prints for registering the MCP server permanently.',
    template('registration'),
  ),
});

export type AgentDefinition = ReturnType<typeof agent>;
export type BuiltInName = (typeof builtInNames)[number];
export type LaunchOption = ReturnType<typeof launchOption>;
