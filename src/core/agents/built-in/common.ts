import type { LaunchOption } from '../../config/agent-schema.js';
import type { Matcher, StatusRule } from '../rules.js';

export const blankScreen: StatusRule = {
  name: 'blank-screen',
  status: 'starting',
  region: 'screen',
  match: '^$',
};

/** The box stays on screen during work, so this must come after every rule for `working`. */
export const inputBoxShows: StatusRule = { name: 'input-box', status: 'idle', region: 'box', match: '^' };

/** An error no longer counts once someone has started typing the next prompt. */
export const draftShows: Matcher = { region: 'draft', match: '.' };

/** Assigns a new conversation id, unless the user's arguments already select a conversation. */
export const assignedId: LaunchOption = {
  args: ['--session-id', '{{id}}'],
  unless: { arg: '^(-[rc]|--(resume|continue|session-id))(=|$)' },
};

/** The keys of the common model providers, for agents that work with any of them. */
export const providerKeys = ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'GEMINI_API_KEY', 'OPENROUTER_API_KEY'];
