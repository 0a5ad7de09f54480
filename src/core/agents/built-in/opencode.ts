import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type BuiltInAgent, CONVERSATION_FILE, flagged } from '../launching.js';
import type { AgentRules } from '../rules.js';
import { blankScreen, draftShows, inputBoxShows } from './common.js';

// Prompts, tool output, dialogs and the box all have a bar at their left. Completions have one space after it.
const barredLine = '^ *┃(?:  .*)?';

const rules: AgentRules = {
  inputBox: {
    top: `(?<!${barredLine}\\n)${barredLine}$`,
    // The line that names the model. Shell mode is not an input box, as a prompt would run as a command.
    bottom: '^ *┃  (?!Shell(?:$|  )).*\\n *╹',
    // Past 120 columns a sidebar shares the lines.
    margin: '^ *┃ {0,2}|(?<=┃.{70,}) {6}.*',
    placeholder: 'Ask anything… ".*"',
    needsCursor: true,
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
      // Only the bar's colour distinguishes an error from a prompt. These are the default theme's reds.
      name: 'red-bar',
      status: 'error',
      region: 'above',
      from: '^ *┃',
      styled: true,
      match: '\\[38;(?:5;168|2;224;108;117)m(?:\\x1b\\[[\\d;]*m)*┃',
      unless: draftShows,
    },
    inputBoxShows,
    blankScreen,
  ],
};

export const agent: BuiltInAgent = {
  title: 'opencode',
  rules,
  registration: (args) =>
    `// In ~/.config/opencode/opencode.json\n{ "mcp": { "leasemux": { "type": "local", "command": ${JSON.stringify(['lmx', ...args])} } } }`,
  resumeArgument: '--session',
  start({ mcp, folder, args, prompt, env }) {
    const start = { args: [...args, ...flagged('--prompt', prompt)] };
    // Do not overwrite the user's own inline config.
    if (env.OPENCODE_CONFIG_CONTENT) return start;
    const plugin = `import { writeFileSync } from 'node:fs';
export const Leasemux = async () => ({
  event: async ({ event }) => {
    const info = event.type === 'session.created' || event.type === 'session.updated' ? event.properties.info : null;
    if (info && !info.parentID) writeFileSync(${JSON.stringify(join(folder, CONVERSATION_FILE))}, JSON.stringify({ session_id: info.id }));
  },
});
`;
    const config = {
      mcp: { leasemux: { type: 'local', command: mcp.argv, environment: mcp.env } },
      plugin: [pathToFileURL(join(folder, 'plugin.mjs')).href],
    };
    return {
      ...start,
      env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
      files: { 'plugin.mjs': plugin },
    };
  },
};
