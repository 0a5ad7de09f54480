import type { AgentDefinition } from '../../config/agent-schema.js';
import { blankScreen, draftShows, extensions, inputBoxShows } from './common.js';

/** The environment variables that our MCP server needs to find the config, state, tmux server and its actor. */
const serverVariables = JSON.stringify([
  ...['XDG_CONFIG_HOME', 'XDG_STATE_HOME', 'LEASEMUX_SOCKET', 'LEASEMUX_ACTOR'],
  ...['TMUX', 'TMUX_PANE', 'TMUX_TMPDIR'],
]);

/** The notification also holds the prompt and the answer, which must not be stored. */
const saveThreadId = JSON.stringify('printf %s "$1" | grep -o \'"thread-id":"[^"]*"\' >"$0"');

const configFile = ['$CODEX_HOME/config.toml', '~/.codex/config.toml'];

const newestEntry = { region: 'above', from: '^[›•◦■▸✔]' } as const;

// Codex names a conversation after its first prompt, and shows that name in the title and under the box.
export const agent: AgentDefinition = {
  title: 'Codex',
  input_box: {
    top: '^─{3}.*\\n[›!]',
    bottom: '^─{3}',
    // Shell mode's `!` is kept so that it counts as a draft: a prompt sent in that mode would run as a command.
    margin: '^[› ] ?',
    placeholder: 'Ask Codex to do anything',
  },
  status: [
    { name: 'dialog-keys', status: 'blocked', region: 'dialog', lines: 2, match: '\\benter\\b[^]*\\besc\\b' },
    {
      name: 'title-action-required',
      status: 'blocked',
      region: 'title',
      match: '^\\[ . \\] Action Required',
      unless: { region: 'below', match: '· \\[ . \\]' },
    },
    {
      name: 'interrupt-hint',
      status: 'working',
      region: 'below',
      match: '^ +(?:[^·\\n]*· )?esc to interrupt',
    },
    {
      // An answer can look just like this line, so it is ignored while the title shows no spinner.
      name: 'spinner',
      status: 'working',
      ...newestEntry,
      match: '^[•◦] .*\\(\\d.* • esc to interrupt\\)',
      unless: { region: 'title', match: '^(?![⠁-⣿] ).* \\| ' },
    },
    // The title also spins while Codex connects to its MCP servers.
    { name: 'title-spinner', status: 'working', region: 'title', match: '^[⠁-⣿] ', needs_turn: true },
    {
      name: 'error-entry',
      status: 'error',
      ...newestEntry,
      match: '^■ (?!Conversation interrupted)',
      unless: draftShows,
    },
    inputBoxShows,
    blankScreen,
  ],
  transcript: 'codex',
  // The first with --no-daemon.
  min_version: '0.156.0',
  login_env: ['OPENAI_API_KEY', 'OPENAI_BASE_URL', 'CODEX_API_KEY', 'CODEX_HOME'],
  prompt_flag: '--',
  // These come first because the user's arguments may hold a subcommand.
  launch: {
    // Codex's shared daemon reports the wrong pane, and keeps a turn running after its pane is killed.
    no_daemon: { first: true, args: ['--no-daemon'] },
    mcp: {
      first: true,
      args: [
        '-c',
        `mcp_servers.leasemux={command={{mcp_command|toml}},args={{mcp_args|toml}},env={{mcp_env|toml}},env_vars=${serverVariables}}`,
      ],
    },
    id_hook: {
      first: true,
      args: ['-c', `notify=["/bin/sh","-c",${saveThreadId},{{id_file|toml}}]`],
      unless: {
        file: { path: configFile, match: '^\\s*notify\\s*=' },
      },
    },
  },
  unattended: {
    skip_prompts: { first: true, args: ['--dangerously-bypass-approvals-and-sandbox'] },
    no_update_check: { first: true, args: ['-c', 'check_for_update_on_startup=false'] },
  },
  sandbox: {
    folders: [
      {
        path: ['$CODEX_HOME', '~/.codex'],
        login: ['auth.json'],
        copy: ['*.toml', 'hooks.json', '.env'],
        read: [...extensions, 'prompts', 'packages'],
      },
    ],
    project_settings: ['.codex/'],
    hosts: ['api.openai.com:443', 'auth.openai.com:443', 'chatgpt.com:443'],
    optional_hosts: ['ab.chatgpt.com'],
    endpoint_env: ['OPENAI_BASE_URL'],
    endpoint_settings: [{ path: configFile, match: '^\\s*\\w*base_url\\s*=\\s*["\']([^"\']+)' }],
    login_env_settings: [{ path: configFile, match: '^\\s*env_key\\s*=\\s*["\'](\\w+)' }],
  },
  resume: ['resume', '{{id}}'],
  registration: [
    '# In ~/.codex/config.toml. Codex passes on only the environment variables listed here.',
    '[mcp_servers.leasemux]',
    'command = {{mcp_command|toml}}',
    'args = {{mcp_args|toml}}',
    `env_vars = ${serverVariables}`,
  ].join('\n'),
};
