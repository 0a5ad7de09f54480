import type { AgentDefinition } from '../../config/agent-schema.js';
import { blankScreen, draftShows, inputBoxShows, noInputBoxYet, providerKeys } from './common.js';

export const agent: AgentDefinition = {
  title: 'Crush',
  input_box: {
    // The box has no borders. Each of its lines but the first starts with dots.
    // A long paste becomes an attachment, on a line above these, which is part of the draft.
    top: '^\\n(?:.+\\n){0,2} :::',
    bottom: '^$',
    margin: '^ (?::::| +[>!]) *',
    // It is chosen at random.
    placeholder:
      'Ready[!?.]*|Ready for instructions|Yolo mode!|Working[!.]+|Br+\\.{3}|Pr+\\.{3}|Processing\\.{3}|Thinking\\.{3}',
    needs_cursor: true,
  },
  status: [
    {
      name: 'dialog-keys',
      status: 'blocked',
      region: 'dialog',
      match: '│ .*(?:enter confirm|esc (?:cancel|exit|close))|Yep! +Nope',
    },
    {
      name: 'cancel-hint',
      status: 'working',
      region: 'screen',
      lines: 1,
      match: '^ esc (?:cancel|clear queue|press again)',
    },
    {
      name: 'api-error',
      status: 'error',
      region: 'above',
      from: '^ │ ',
      match: '^[ ▌]{4}ERROR  ',
      unless: draftShows,
    },
    inputBoxShows,
    blankScreen,
    noInputBoxYet,
  ],
  login_env: providerKeys,
  accepts_prompt: false,
  registration:
    '// In ~/.config/crush/crush.json\n{ "mcp": { "leasemux": { "type": "stdio", "command": {{mcp_command|json}}, "args": {{mcp_args|json}} } } }',
};
