import { shellLine } from '../../format/text.js';
import { assignConversationId, type BuiltInAgent, flagged } from '../launching.js';
import type { AgentRules } from '../rules.js';
import { blankScreen, draftShows, inputBoxShows } from './common.js';

const newestEntry = { region: 'above', from: '^[✦✕▀╭>]' } as const;

const rules: AgentRules = {
  inputBox: {
    // Without colours the borders are thin lines.
    top: '^[▄─]{3}.*\\n [>*!]',
    // Earlier prompts are drawn like the box, but an answer or a dialog follows them.
    bottom: '^[▀─]{3}(?![^]*^(?:✦| ?[╭╰]))',
    // Shell mode's `!` is kept so that it counts as a draft: a prompt sent in that mode would run as a command.
    margin: '^ [>* ] ?',
    placeholder: 'Type your message or @path/to/file',
  },
  queued: { ...newestEntry, match: '^  Queued \\(press ↑ to edit\\):\\n {4}' },
  status: [
    { name: 'title-action-required', status: 'blocked', region: 'title', match: '^✋' },
    { name: 'dialog-choice', status: 'blocked', region: 'dialog', from: '^ ?╭', match: '^ ?│ ● +\\d+\\. ' },
    { name: 'title-working', status: 'working', region: 'title', match: '^✦' },
    // Must follow the title rules: between redraws of the box, a tool's output can be the last thing on screen.
    { name: 'dialog-border', status: 'blocked', region: 'dialog', lines: 1, match: '^ ?╰─+╯$' },
    {
      name: 'spinner',
      status: 'working',
      region: 'above',
      lines: 6,
      match: '^ [⠁-⣿] [^]*\\(esc\\s+to\\s+cancel',
    },
    { name: 'api-error', status: 'error', ...newestEntry, match: '^✕ \\[API Error', unless: draftShows },
    inputBoxShows,
    blankScreen,
  ],
};

export const agent: BuiltInAgent = {
  title: 'Gemini CLI',
  rules,
  registration: (args) => `gemini mcp add --scope user leasemux lmx ${shellLine(args)}`,
  resumeArgument: '--resume',
  // Gemini reads MCP servers only from its settings files, so ours cannot be passed at launch.
  start(launch) {
    const id = assignConversationId(launch);
    return { args: [...launch.args, ...id.args, ...flagged('-i', launch.prompt)], files: id.files };
  },
};
