import { join } from 'node:path';
import { shellLine, shellWord } from '../../format/text.js';
import { assignConversationId, type BuiltInAgent, CONVERSATION_FILE, positional } from '../launching.js';
import type { AgentRules } from '../rules.js';
import { blankScreen, draftShows, inputBoxShows } from './common.js';

// Only Claude's own markers appear in the first column. Quoted text is indented by at least two spaces.
const newestEntry = { region: 'above', from: '^\\S' } as const;

const rules: AgentRules = {
  inputBox: {
    // A draft that has scrolled shows no prompt mark.
    top: '^─{3}(?: ↑ \\d+ more|.*\\n[❯!])',
    bottom: '^─{3}',
    // Shell mode's `!` is kept so that it counts as a draft: a prompt sent in that mode would run as a command.
    margin: '^[❯ ] ?',
    placeholder: 'Press up to edit queued messages',
  },
  queued: { region: 'box', match: '^❯ Press up to edit queued' },
  status: [
    {
      name: 'dialog-keys',
      status: 'blocked',
      region: 'dialog',
      lines: 2,
      match: '\\b(?:[Ee]nter|[Ee]sc)\\s+to\\s+(?!interrupt)\\w',
    },
    { name: 'dialog-choice', status: 'blocked', region: 'dialog', match: '^ ❯ \\d+\\. ' },
    { name: 'interrupt-hint', status: 'working', region: 'below', match: 'esc to interrupt' },
    { name: 'spinner', status: 'working', ...newestEntry, match: '^[·✢✳✶✻✽*] .*(?:…|retrying in)' },
    {
      // A draft hides the hint, and streaming text hides the spinner. This is then the only indicator.
      name: 'grey-prompt-mark',
      status: 'working',
      region: 'box',
      styled: true,
      match: '^(?:\\x1b\\[[\\d;]*m)*\\x1b\\[(?:38;[\\d;]+|37|90)m❯',
    },
    { name: 'api-error', status: 'error', ...newestEntry, match: '^∷ API Error', unless: draftShows },
    {
      name: 'not-logged-in',
      status: 'error',
      ...newestEntry,
      match: '(?<=^❯ [^]*)^  ⎿ .*(?:Not logged in|run /login)',
      unless: draftShows,
    },
    inputBoxShows,
    blankScreen,
  ],
};

export const agent: BuiltInAgent = {
  title: 'Claude Code',
  rules,
  registration: (args) => `claude mcp add --scope user leasemux -- lmx ${shellLine(args)}`,
  resumeArgument: '--resume',
  start(launch) {
    const { mcp, folder, args, prompt } = launch;
    const [command, ...serverArgs] = mcp.argv;
    const servers = {
      mcpServers: { leasemux: { command, args: serverArgs, env: mcp.env, alwaysLoad: true } },
    };
    // /clear starts a conversation with a new id, which this hook records.
    const hook = { type: 'command', command: `cat >${shellWord(join(folder, CONVERSATION_FILE))}` };
    const settings = args.some((arg) => arg.startsWith('--settings'))
      ? []
      : ['--settings', JSON.stringify({ hooks: { SessionStart: [{ hooks: [hook] }] } })];
    const id = assignConversationId(launch);
    return {
      args: [
        ...args,
        ...id.args,
        `--mcp-config=${JSON.stringify(servers)}`,
        ...settings,
        ...positional(prompt),
      ],
      files: id.files,
    };
  },
};
