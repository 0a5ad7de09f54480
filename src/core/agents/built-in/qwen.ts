import type { AgentDefinition } from '../../config/agent-schema.js';
import { assignedId, blankScreen, draftShows, inputBoxShows, noInputBoxYet } from './common.js';

export const agent: AgentDefinition = {
  title: 'Qwen Code',
  input_box: {
    top: '^─{3}.*\\n[>*!]',
    bottom: '^─{3}',
    // Shell mode's `!` is kept so that it counts as a draft. A zero-width space follows the cursor.
    margin: '^[>* ] ?|\\u200b',
    placeholder: 'Type your message or @path/to/file',
  },
  queued: { region: 'below', match: '⏳ \\d' },
  status: [
    { name: 'title-action-required', status: 'blocked', region: 'title', match: '^✳' },
    { name: 'dialog-choice', status: 'blocked', region: 'dialog', lines: 12, match: '^[ │]+› +\\d+\\. ' },
    { name: 'dialog-border', status: 'blocked', region: 'dialog', lines: 1, match: '^  ╰─+╯' },
    {
      name: 'confirmation-hint',
      status: 'blocked',
      region: 'dialog',
      lines: 1,
      match: 'Waiting for user confirmation',
    },
    { name: 'title-working', status: 'working', region: 'title', match: '^◐' },
    { name: 'steer-hint', status: 'working', region: 'below', match: '^  Enter to steer' },
    {
      name: 'api-error',
      status: 'error',
      region: 'above',
      from: '^  [>◆✕]',
      match: '^  ✕ \\[API Error',
      unless: draftShows,
    },
    inputBoxShows,
    blankScreen,
    noInputBoxYet,
  ],
  transcript: 'qwen',
  login_env: ['OPENAI_API_KEY', 'OPENAI_BASE_URL', 'OPENAI_MODEL', 'DASHSCOPE_API_KEY', 'QWEN_HOME'],
  prompt_flag: '-i',
  launch: {
    id: assignedId,
    mcp: {
      args: [
        '--mcp-config={"mcpServers":{"leasemux":{"command":{{mcp_command|json}},"args":{{mcp_args|json}},"env":{{mcp_env|json}},"alwaysLoadTools":true}}}',
      ],
      // The flag cannot be repeated.
      unless: { arg: '^--mcp-config' },
    },
  },
  resume: ['--resume', '{{id}}'],
  registration: 'qwen mcp add --scope user leasemux {{mcp_argv|shell}}',
};
