import type { AgentDefinition } from '../../config/agent-schema.js';
import {
  blankScreen,
  draftShows,
  inputBoxShows,
  noInputBoxYet,
  onlyInputBoxYet,
  providerKeys,
} from './common.js';

const colour = '(?:\\x1b\\[3[\\d;]*m)';

/** Adds the MCP server, and records the conversation id, which /new and /resume change. */
const extension = `import { writeFileSync } from 'node:fs';
export default function (pi) {
  pi.on('session_start', (_, { sessionManager }) =>
    writeFileSync({{id_file|json}}, JSON.stringify({ session_id: sessionManager.getSessionId() })),
  );
  pi.registerMcpServer?.('leasemux', { command: {{mcp_command|json}}, args: {{mcp_args|json}}, env: {{mcp_env|json}}, exposure: 'direct' });
}
`;

export const agent: AgentDefinition = {
  title: 'pi',
  input_box: {
    top: '^──(?=.*\\n(?:(?!──).*\\n)+──)',
    bottom: '^──',
  },
  queued: { region: 'above', lines: 1, match: '^ ↳ .* to edit all queued messages' },
  status: [
    {
      // A dialog has the same borders as the input box. One that this misses still counts as a draft.
      name: 'dialog-keys',
      status: 'blocked',
      region: 'screen',
      match: '^ .*\\b[Ee]sc(?:ape)?\\b.* cancel\\n──(?![^]*^──)',
    },
    { name: 'spinner', status: 'working', region: 'screen', match: '^── [⠁-⣿] ' },
    {
      // Only its colour distinguishes an error from an answer.
      name: 'api-error',
      status: 'error',
      region: 'above',
      styled: true,
      match: `^${colour}* ${colour}+Error: .*(?:\\n${colour}* ${colour}+.*)*(?![^])`,
      unless: draftShows,
    },
    {
      name: 'bug-hint',
      status: 'error',
      region: 'above',
      lines: 1,
      match: '^ If this looks like a pi bug',
      unless: draftShows,
    },
    onlyInputBoxYet,
    inputBoxShows,
    blankScreen,
    noInputBoxYet,
  ],
  shell_escape: '\\',
  transcript: 'pi',
  login_env: ['PI_CODING_AGENT_DIR', ...providerKeys],
  prompt_flag: '--',
  launch: { extension: { args: ['-e', '{{file}}'], file: { name: 'extension.js', text: extension } } },
  resume: ['--session-id', '{{id}}'],
  registration: 'pi mcp add leasemux -- {{mcp_argv|shell}}',
};
