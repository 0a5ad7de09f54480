import type { AgentDefinition, LaunchOption } from '../../config/agent-schema.js';
import { blankScreen, draftShows, extensions, inputBoxShows, providerKeys } from './common.js';

const plugin = `import { writeFileSync } from 'node:fs';
export const Leasemux = async () => ({
  event: async ({ event }) => {
    const info = event.type === 'session.created' || event.type === 'session.updated' ? event.properties.info : null;
    if (info && !info.parentID) writeFileSync({{id_file|json}}, JSON.stringify({ session_id: info.id }));
  },
});
`;

/** Adds the MCP server, and a plugin that records the conversation id. */
export const inlineConfig = (variable: string): LaunchOption => ({
  env: {
    [variable]:
      '{"mcp":{"leasemux":{"type":"local","command":{{mcp_argv|json}},"environment":{{mcp_env|json}}}},"plugin":[{{file_url|json}}]}',
  },
  file: { name: 'plugin.mjs', text: plugin },
  unless: { env: variable },
});

// Prompts, tool output, dialogs and the box all have a bar at their left. Completions have one space after it.
const barredLine = '^ *┃(?:  .*)?';

// A finished turn ends with its duration.
const finishedTurn = { region: 'above', match: '^ +▣ .* · .* · ' } as const;

const xdgPath = (variable: string, fallback: string, name = '') =>
  [`$XDG_${variable}_HOME`, `~/${fallback}`].map((base) => `${base}/opencode${name}`);

const inSettings = (match: string) =>
  ['/opencode.json', '/opencode.jsonc'].map((name) => ({ path: xdgPath('CONFIG', '.config', name), match }));

export const agent: AgentDefinition = {
  title: 'opencode',
  input_box: {
    top: `(?<!${barredLine}\\n)${barredLine}$`,
    // The line that names the model. Shell mode is not an input box, as a prompt would run as a command.
    bottom: '^ *┃  (?!Shell(?:$|  )).*\\n *╹',
    // Past 120 columns a sidebar shares the lines.
    margin: '^ *┃ {0,2}|(?<=┃.{70,}) {6}.*',
    placeholder: 'Ask anything(?:…|\\.{3}) ".*"',
    needs_cursor: true,
  },
  queued: { region: 'above', match: '^ *┃   QUEUED(?:$|  )' },
  status: [
    {
      // The line is clipped at some widths and split at others.
      name: 'dialog-keys',
      status: 'blocked',
      region: 'dialog',
      lines: 4,
      match: '^ *┃ .*(?:Allow once {3}|[⇆↓] select|enter (?:confirm|submit))',
    },
    { name: 'overlay', status: 'blocked', region: 'dialog', match: '\\w {4,}esc(?:$| {4})' },
    {
      name: 'progress-bar',
      status: 'working',
      region: 'screen',
      from: '^ *╹',
      match: '[⬝■]{8}|esc interrupt',
    },
    {
      // Only the bar's colour distinguishes an error from a prompt. These are the default reds of opencode and Kilo.
      name: 'red-bar',
      status: 'error',
      region: 'above',
      from: '^ *┃',
      styled: true,
      match: '\\[38;(?:5;(?:168|203)|2;(?:224;108;117|255;100;103))m(?:\\x1b\\[[\\d;]*m)*┃',
      unless: draftShows,
    },
    {
      // The empty box can show for many seconds before work begins.
      name: 'first-prompt-pending',
      status: 'starting',
      startup_arg: '^--prompt(=|$)',
      region: 'box',
      match: '^',
      unless: finishedTurn,
    },
    // Kilo can show a prompt for seconds before its progress bar.
    {
      name: 'turn-unfinished',
      status: 'idle',
      needs_quiet: true,
      region: 'above',
      match: '^ *┃',
      unless: { ...finishedTurn, from: '^ *[┃▣]' },
    },
    inputBoxShows,
    blankScreen,
  ],
  transcript: 'opencode',
  login_env: ['OPENCODE_API_KEY', ...providerKeys],
  prompt_flag: '--prompt',
  launch: { config: inlineConfig('OPENCODE_CONFIG_CONTENT') },
  unattended: { skip_prompts: { args: ['--auto'] } },
  sandbox: {
    folders: [
      { path: xdgPath('DATA', '.local/share'), login: ['auth.json'], read: ['bin'] },
      { path: xdgPath('STATE', '.local/state'), copy: ['model.json', 'kv.json'] },
      {
        path: xdgPath('CACHE', '.cache'),
        copy: ['models.json', 'version'],
        read: ['bin', 'node_modules', 'packages'],
      },
      {
        path: xdgPath('CONFIG', '.config'),
        copy: ['*.json', '*.jsonc', '.gitignore'],
        read: [...extensions, 'agent', 'command', 'plugin', 'skill', 'tool', 'tools', 'node_modules'],
      },
    ],
    project_settings: ['.opencode/', 'opencode.json', 'opencode.jsonc'],
    // opencode exits if it cannot create this file.
    project_files: {
      '.opencode/.gitignore': 'node_modules\npackage.json\npackage-lock.json\nbun.lock\n.gitignore\n',
    },
    env: { OPENCODE_DISABLE_AUTOUPDATE: '1' },
    hosts: [
      ...['opencode.ai:443', 'models.dev:443', 'api.anthropic.com:443', 'openrouter.ai:443'],
      ...[
        'api.openai.com:443',
        'auth.openai.com:443',
        'chatgpt.com:443',
        'generativelanguage.googleapis.com:443',
      ],
    ],
    endpoint_settings: inSettings('"baseURL"\\s*:\\s*"([^"]+)"'),
    login_env_settings: inSettings('"apiKey"\\s*:\\s*"\\{env:(\\w+)\\}"'),
  },
  resume: ['--session', '{{id}}'],
  registration:
    '// In ~/.config/opencode/opencode.json\n{ "mcp": { "leasemux": { "type": "local", "command": {{mcp_argv|json}} } } }',
};
