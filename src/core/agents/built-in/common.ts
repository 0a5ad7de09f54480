import type { LaunchOption } from '../../config/agent-schema.js';
import type { Matcher, StatusRule } from '../rules.js';

/** An error no longer counts once someone has started typing the next prompt. */
export const draftShows: Matcher = { region: 'draft', match: '.' };

export const blankScreen: StatusRule = {
  name: 'blank-screen',
  status: 'starting',
  region: 'screen',
  // Node can print a warning long before the agent draws anything.
  match: '^$|(?<![^])\\(node:\\d+\\) [^]*created\\)(?![^])',
};

/** For an agent that draws other things before its input box. */
export const noInputBoxYet: StatusRule = {
  name: 'no-input-box-yet',
  status: 'starting',
  startup_arg: '^',
  region: 'dialog',
  match: '^',
};

/** For an agent that draws its input box before it has loaded. */
export const onlyInputBoxYet: StatusRule = {
  name: 'only-input-box-yet',
  status: 'starting',
  startup_arg: '^',
  region: 'above',
  match: '^$',
  unless: draftShows,
};

/** The box stays on screen during work, so this must come after every rule for `working`. */
export const inputBoxShows: StatusRule = { name: 'input-box', status: 'idle', region: 'box', match: '^' };

/** Assigns a new conversation id, unless the user's arguments already select a conversation. */
export const assignedId: LaunchOption = {
  args: ['--session-id', '{{id}}'],
  unless: { arg: '^(-[rc]|--(resume|continue|session-id))(=|$)' },
};

/** The keys of the common model providers, for agents that work with any of them. */
export const providerKeys = ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'GEMINI_API_KEY', 'OPENROUTER_API_KEY'];

/** The usual names of the instructions and code that a user adds to an agent's folder. */
export const extensions = [
  ...['agents', 'commands', 'hooks', 'plugins', 'rules', 'scripts', 'skills', 'themes', 'bin'],
  ...['*.md', '*.sh', '*.py', '*.js', '*.mjs', '*.ts'],
];
