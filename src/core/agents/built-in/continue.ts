import type { AgentDefinition } from '../../config/agent-schema.js';
import { blankScreen, draftShows, inputBoxShows, noInputBoxYet, onlyInputBoxYet } from './common.js';

export const agent: AgentDefinition = {
  title: 'Continue',
  input_box: {
    // A draft that is taller than the screen has no top border.
    top: '^╭─.*\\n│ [●$] |(?<![^])(?:│ [● ] .*\\n)+╰',
    bottom: '^╰─',
    margin: '^│ [● ] | *│$|▋',
    placeholder: 'Ask anything, @ for context.*',
  },
  status: [
    { name: 'dialog-border', status: 'blocked', region: 'dialog', lines: 3, match: '^╰─+╯$' },
    { name: 'spinner', status: 'working', region: 'above', lines: 1, match: '^ [⠀-⣿]{3} .*esc to interrupt' },
    {
      name: 'api-error',
      status: 'error',
      region: 'above',
      from: '^\\S',
      match: '^Error: ',
      unless: draftShows,
    },
    onlyInputBoxYet,
    inputBoxShows,
    blankScreen,
    noInputBoxYet,
  ],
  shell_escape: '\\',
  command: 'cn',
  login_env: ['CONTINUE_API_KEY', 'CONTINUE_GLOBAL_DIR', 'ANTHROPIC_API_KEY'],
  prompt_flag: '--',
  resume: ['--fork', '{{id}}'],
  registration:
    '# In ~/.continue/config.yaml\nmcpServers:\n  - { name: leasemux, command: {{mcp_command|json}}, args: {{mcp_args|json}} }',
};
