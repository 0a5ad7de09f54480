import type { AgentDefinition } from '../../config/agent-schema.js';
import { blankScreen, draftShows, extensions, inputBoxShows, assignedId } from './common.js';

const newestEntry = { region: 'above', from: '^[✦✕▀╭>]' } as const;

const queuedPrompt = {
  region: 'above',
  lines: 12,
  match: '^  Queued \\(press ↑ to edit\\):\\n {4}',
} as const;

export const agent: AgentDefinition = {
  title: 'Gemini CLI',
  input_box: {
    // Without colours the borders are thin lines.
    top: '^[▄─]{3}.*\\n [>*!]',
    // Earlier prompts are drawn like the box, but an answer or a dialog follows them.
    bottom: '^[▀─]{3}(?![^]*^(?:✦| ?[╭╰]))',
    // Shell mode's `!` is kept so that it counts as a draft: a prompt sent in that mode would run as a command.
    margin: '^ [>* ] ?',
    placeholder: 'Type your message or @path/to/file',
  },
  queued: queuedPrompt,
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
    // Gemini shows its input box long before it starts on a first prompt or loads a resumed conversation.
    {
      name: 'history-missing',
      status: 'starting',
      startup_arg: '^(-[ri]|--resume|--prompt-interactive)(=|$)',
      region: 'above',
      // At first only the hints are above the box, and then the banner or the tips.
      match: '(?<![^])(?: {20}.*\\n)?─{3}.*\\n.*(?![^])|Gemini CLI v|^Tips for getting started',
      unless: { region: 'above', match: '^(?:✦| >) ' },
    },
    { name: 'resuming', status: 'starting', region: 'dialog', match: '^ ?[⠁-⣿] Resuming session' },
    // A prompt that is sent before Gemini has initialised waits in the queue, with no spinner.
    { name: 'prompt-queued', status: 'working', needs_turn: true, ...queuedPrompt },
    { name: 'api-error', status: 'error', ...newestEntry, match: '^✕ \\[API Error', unless: draftShows },
    inputBoxShows,
    blankScreen,
  ],
  transcript: 'gemini',
  login_env: [
    ...['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'GOOGLE_GEMINI_BASE_URL', 'GEMINI_CLI_HOME'],
    ...['GOOGLE_GENAI_USE_VERTEXAI', 'GOOGLE_CLOUD_PROJECT', 'GOOGLE_CLOUD_LOCATION'],
  ],
  prompt_flag: '-i',
  // Gemini reads MCP servers only from its settings files, so ours cannot be passed at launch.
  launch: { id: assignedId },
  unattended: { skip_prompts: { args: ['--yolo'] } },
  sandbox: {
    folders: [
      {
        path: ['$GEMINI_CLI_HOME/.gemini', '~/.gemini'],
        login: ['oauth_creds.json'],
        copy: [
          ...['settings.json', 'trustedFolders.json', 'trusted_hooks.json', 'state.json', '.env'],
          ...['google_accounts.json', 'installation_id'],
        ],
        read: [...extensions, 'extensions', 'policies'],
      },
    ],
    project_settings: ['.gemini/'],
    hosts: [
      ...['generativelanguage.googleapis.com:443', 'cloudcode-pa.googleapis.com:443'],
      ...['oauth2.googleapis.com:443', 'aiplatform.googleapis.com:443'],
    ],
    optional_hosts: ['play.googleapis.com'],
    endpoint_env: ['GOOGLE_GEMINI_BASE_URL', 'GOOGLE_VERTEX_BASE_URL'],
    endpoint_settings: [
      {
        path: ['$GEMINI_CLI_HOME/.gemini/.env', '~/.gemini/.env'],
        match: '^(?:export )?GOOGLE_(?:GEMINI|VERTEX)_BASE_URL=["\']?([^"\'\\s]+)',
      },
    ],
  },
  resume: ['--resume', '{{id}}'],
  registration: 'gemini mcp add --scope user leasemux {{mcp_argv|shell}}',
};
