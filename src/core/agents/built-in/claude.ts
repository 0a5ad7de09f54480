import type { AgentDefinition, LaunchOption } from '../../config/agent-schema.js';
import { blankScreen, draftShows, extensions, inputBoxShows, assignedId } from './common.js';

// Only Claude's own markers appear in the first column. Quoted text is indented by at least two spaces.
const newestEntry = { region: 'above', from: '^\\S' } as const;

// Claude's first prompt waits for its SessionStart hooks, but not for MCP servers. Ours removes this file once
// Claude has read the tools. The last pause lets Claude register them.
const waitForTools = [
  '[ -e "$LEASEMUX_MCP_PENDING" ] || exit 0',
  'n=0',
  'while [ -e "$LEASEMUX_MCP_PENDING" ] && [ $((n += 1)) -le 300 ]; do sleep 0.1; done',
  'rm -f "$LEASEMUX_MCP_PENDING"',
  'sleep 0.3',
].join('; ');

/** /clear starts a conversation with a new id, which the first hook records. Claude takes only one --settings. */
const withHooks = (otherSettings = ''): LaunchOption => ({
  args: [
    '--settings',
    `{${otherSettings}"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":{{save_id|json}}},{"type":"command","command":${JSON.stringify(waitForTools)}}]}]}}`,
  ],
  unless: { arg: '^--settings' },
});

export const agent: AgentDefinition = {
  title: 'Claude Code',
  input_box: {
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
  transcript: 'claude',
  login_env: [
    ...['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_BASE_URL', 'ANTHROPIC_CUSTOM_HEADERS'],
    ...['CLAUDE_CODE_OAUTH_TOKEN', 'CLAUDE_CONFIG_DIR'],
  ],
  prompt_flag: '--',
  launch: {
    id: assignedId,
    mcp: {
      args: [
        '--mcp-config={"mcpServers":{"leasemux":{"command":{{mcp_command|json}},"args":{{mcp_args|json}},"env":{{mcp_env|json}},"alwaysLoad":true}}}',
      ],
      file: { name: 'mcp.pending', text: 'pending' },
      env: { LEASEMUX_MCP_PENDING: '{{file}}' },
    },
    id_hook: withHooks(),
  },
  unattended: {
    // Claude refuses this flag as root, unless it is told that it is in a sandbox.
    skip_prompts: { args: ['--dangerously-skip-permissions'], env: { IS_SANDBOX: '1' } },
    id_hook: withHooks('"skipDangerousModePermissionPrompt":true,'),
  },
  sandbox: {
    folders: [
      {
        path: ['$CLAUDE_CONFIG_DIR', '~/.claude'],
        // With this set, Claude keeps .claude.json in the folder, where it can write to it.
        variable: 'CLAUDE_CONFIG_DIR',
        login: ['.credentials.json'],
        copy: ['settings.json', 'settings.local.json', 'keybindings.json'],
        copy_from: { '.claude.json': ['$CLAUDE_CONFIG_DIR/.claude.json', '~/.claude.json'] },
        read: [...extensions, 'output-styles', 'local'],
      },
    ],
    project_settings: ['.claude/', '.mcp.json'],
    env: { DISABLE_AUTOUPDATER: '1', CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1' },
    hosts: ['api.anthropic.com:443', 'platform.claude.com:443', 'console.anthropic.com:443', 'claude.ai:443'],
    optional_hosts: ['downloads.claude.ai', 'statsig.anthropic.com', '*.datadoghq.com', '*.sentry.io'],
    endpoint_env: ['ANTHROPIC_BASE_URL'],
    endpoint_settings: [
      {
        path: ['$CLAUDE_CONFIG_DIR/settings.json', '~/.claude/settings.json'],
        match: '"ANTHROPIC_BASE_URL"\\s*:\\s*"([^"]+)"',
      },
    ],
  },
  resume: ['--resume', '{{id}}'],
  registration: 'claude mcp add --scope user leasemux -- {{mcp_argv|shell}}',
};
