import { join } from 'node:path';
import { readIfPossible } from '../../system/files.js';
import { type BuiltInAgent, CONVERSATION_FILE, positional } from '../launching.js';
import type { AgentRules } from '../rules.js';
import { blankScreen, draftShows, inputBoxShows } from './common.js';

const newestEntry = { region: 'above', from: '^[›•◦■▸✔]' } as const;

// Codex names a conversation after its first prompt, and shows that name in the title and under the box.
const rules: AgentRules = {
  inputBox: {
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
    { name: 'title-spinner', status: 'working', region: 'title', match: '^[⠁-⣿] ', needsTurn: true },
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
};

const toml = (value: string | readonly string[]) => JSON.stringify(value);

/** The environment variables that our MCP server needs to find the config, state, tmux server and its actor. */
const serverVariables = [
  ...['XDG_CONFIG_HOME', 'XDG_STATE_HOME', 'LEASEMUX_SOCKET', 'LEASEMUX_ACTOR'],
  ...['TMUX', 'TMUX_PANE', 'TMUX_TMPDIR'],
];

export const agent: BuiltInAgent = {
  title: 'Codex',
  rules,
  registration: (args) =>
    [
      '# In ~/.codex/config.toml. Codex passes on only the environment variables listed here.',
      '[mcp_servers.leasemux]',
      'command = "lmx"',
      `args = ${toml(args)}`,
      `env_vars = ${toml(serverVariables)}`,
    ].join('\n'),
  resumeArgument: 'resume',
  start({ mcp, folder, args, prompt, env: inherited, home }) {
    const config = readIfPossible(join(inherited.CODEX_HOME ?? join(home, '.codex'), 'config.toml'));
    const hasOwnNotifier = /^\s*notify\s*=/m.test(config ?? '');
    const [command = '', ...serverArgs] = mcp.argv;
    const env = Object.entries(mcp.env).map(([name, value]) => `${name}=${toml(value)}`);
    const server = `mcp_servers.leasemux={command=${toml(command)},args=${toml(serverArgs)},env={${env.join(',')}},env_vars=${toml(serverVariables)}}`;
    const notify = [
      '/bin/sh',
      '-c',
      'printf %s "$1" | grep -o \'"thread-id":"[^"]*"\' >"$0"',
      join(folder, CONVERSATION_FILE),
    ];
    // Codex's shared daemon reports the wrong pane, and keeps a turn running after its pane is killed.
    return {
      args: [
        '--no-daemon',
        '-c',
        server,
        ...(hasOwnNotifier ? [] : ['-c', `notify=${toml(notify)}`]),
        ...args,
        ...positional(prompt),
      ],
    };
  },
};
