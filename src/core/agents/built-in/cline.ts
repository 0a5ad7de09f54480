import type { AgentDefinition } from '../../config/agent-schema.js';
import { blankScreen, draftShows, inputBoxShows, noInputBoxYet, providerKeys } from './common.js';

const newestEntry = { region: 'above', from: '^ [❯*⠁-⣿] ' } as const;
const queuedPrompt = { region: 'above', match: '^│ Queued messages:' } as const;

export const agent: AgentDefinition = {
  title: 'Cline',
  input_box: {
    top: '^ *─{3}.*\\n *❯',
    bottom: '^ *─{3}',
    margin: '^ *❯ ?|^ +',
    placeholder: 'Ask anything\\.{3}|What can I do for you\\?',
    needs_cursor: true,
  },
  queued: queuedPrompt,
  status: [
    {
      name: 'dialog-keys',
      status: 'blocked',
      region: 'dialog',
      match: '^ +\\[y\\] Approve|Press Enter to |Esc to (?:close|cancel)',
    },
    { name: 'spinner', status: 'working', ...newestEntry, match: '^ [⠁-⣿] ' },
    { name: 'queue', status: 'working', ...queuedPrompt },
    { name: 'api-error', status: 'error', ...newestEntry, match: '^ \\* Error: ', unless: draftShows },
    {
      // The spinner is on an answer's first line, and scrolls away with it.
      name: 'long-answer',
      status: 'idle',
      needs_quiet: true,
      region: 'above',
      lines: 1,
      match: '^',
      unless: { ...newestEntry, match: '^' },
    },
    {
      // No spinner shows between a tool's result and the next answer.
      name: 'after-tool',
      status: 'idle',
      needs_quiet: true,
      ...newestEntry,
      match: '^ \\* \\w+\\(',
    },
    inputBoxShows,
    blankScreen,
    noInputBoxYet,
  ],
  login_env: ['CLINE_API_KEY', 'CLINE_DIR', 'CLINE_DATA_DIR', ...providerKeys],
  prompt_flag: '--',
  // Without -i, Cline answers a first prompt and exits.
  launch: { interactive: { args: ['-i'] } },
  resume: ['--id', '{{id}}'],
  registration:
    '// In ~/.cline/data/settings/cline_mcp_settings.json\n{ "mcpServers": { "leasemux": { "command": {{mcp_command|json}}, "args": {{mcp_args|json}} } } }',
};
