import type { AgentDefinition } from '../../config/agent-schema.js';
import { assignedId, blankScreen, draftShows, inputBoxShows, noInputBoxYet } from './common.js';

const newestEntry = { region: 'above', from: '^ [❯●✗$] ' } as const;

export const agent: AgentDefinition = {
  title: 'Copilot CLI',
  input_box: {
    top: '^─{3}.*\\n[❯!]',
    bottom: '^─{3}',
    // Shell mode's `!` is kept so that it counts as a draft.
    margin: '^[❯ ] ?',
  },
  queued: { region: 'above', from: '^ ❯ ', match: '^ {3}└ \\[pending' },
  status: [
    { name: 'dialog-border', status: 'blocked', region: 'dialog', lines: 1, match: '^╰─+╯$' },
    {
      name: 'dialog-keys',
      status: 'blocked',
      region: 'dialog',
      lines: 2,
      match: '\\b(?:enter|esc)\\s+to\\s+\\w',
    },
    { name: 'footer-loading', status: 'starting', region: 'below', match: '^ [○◎◉●] (?:Loading|Resuming)' },
    { name: 'footer-working', status: 'working', region: 'below', match: '^ [○◎◉●] ' },
    {
      name: 'api-error',
      status: 'error',
      ...newestEntry,
      match: '^ ✗ ',
      unless: draftShows,
    },
    // The footer stops saying Working just before an error is drawn.
    { name: 'no-answer-yet', status: 'idle', needs_quiet: true, ...newestEntry, match: '^ ❯ ' },
    inputBoxShows,
    blankScreen,
    noInputBoxYet,
  ],
  shell_escape: '\\',
  transcript: 'copilot',
  login_env: [
    ...['COPILOT_GITHUB_TOKEN', 'GH_TOKEN', 'GITHUB_TOKEN', 'GH_HOST', 'COPILOT_HOME', 'COPILOT_MODEL'],
    ...['COPILOT_PROVIDER_API_KEY', 'COPILOT_PROVIDER_BASE_URL', 'COPILOT_PROVIDER_TYPE', 'COPILOT_OFFLINE'],
  ],
  prompt_flag: '-i',
  launch: {
    id: assignedId,
    mcp: {
      args: [
        '--additional-mcp-config',
        '{"mcpServers":{"leasemux":{"type":"local","command":{{mcp_command|json}},"args":{{mcp_args|json}},"env":{{mcp_env|json}},"tools":["*"]}}}',
      ],
    },
  },
  resume: ['--resume={{id}}'],
  registration: 'copilot mcp add leasemux -- {{mcp_argv|shell}}',
};
