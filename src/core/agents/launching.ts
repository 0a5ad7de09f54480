// How each agent takes a first prompt, our MCP server and a way to tell its conversation id, for one
// launch. No config file of the agent's is edited, and no permission check is touched.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { shellWord } from '../text.js';

export interface AgentLaunch {
  prompt: string | undefined;
  /** The user's own arguments for the agent. */
  args: readonly string[];
  mcp: { argv: readonly string[]; env: Record<string, string> };
  /** The terminal's own folder. The conversation id is to be written to `CONVERSATION_FILE` in it. */
  folder: string;
  conversationId: string;
  /** The user has a setting of their own that ours would replace. */
  hasOwnSetting: boolean;
}

export interface AgentStart {
  args: string[];
  env?: Record<string, string>;
  /** Files to make in the terminal's folder. */
  files?: Record<string, string>;
}

export const CONVERSATION_FILE = 'conversation';

const positional = (prompt: string | undefined) => (prompt === undefined ? [] : ['--', prompt]);

export function flagged(flag: string, prompt: string | undefined): string[] {
  if (prompt === undefined) return [];
  return prompt.startsWith('-') ? [`${flag}=${prompt}`] : [flag, prompt];
}

/** A new id, unless the user's arguments choose a conversation. */
function chosenId({ args, conversationId }: AgentLaunch): Required<Pick<AgentStart, 'args' | 'files'>> {
  if (args.some((arg) => /^(-[rc]|--(resume|continue|session-id))(=|$)/.test(arg)))
    return { args: [], files: {} };
  return {
    args: ['--session-id', conversationId],
    files: { [CONVERSATION_FILE]: JSON.stringify({ session_id: conversationId }) },
  };
}

const toml = (value: string | readonly string[]) => JSON.stringify(value);

export const agentStarts: Record<string, (launch: AgentLaunch) => AgentStart> = {
  claude(launch) {
    const { mcp, folder, args, prompt } = launch;
    const [command, ...serverArgs] = mcp.argv;
    const servers = {
      mcpServers: { leasemux: { command, args: serverArgs, env: mcp.env, alwaysLoad: true } },
    };
    // /clear starts a conversation with another id.
    const hook = { type: 'command', command: `cat >${shellWord(join(folder, CONVERSATION_FILE))}` };
    const settings = args.some((arg) => arg.startsWith('--settings'))
      ? []
      : ['--settings', JSON.stringify({ hooks: { SessionStart: [{ hooks: [hook] }] } })];
    const id = chosenId(launch);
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

  codex({ mcp, folder, args, prompt, hasOwnSetting }) {
    const [command = '', ...serverArgs] = mcp.argv;
    const env = Object.entries(mcp.env).map(([name, value]) => `${name}=${toml(value)}`);
    const server = `mcp_servers.leasemux={command=${toml(command)},args=${toml(serverArgs)},env={${env.join(',')}}}`;
    const notify = [
      '/bin/sh',
      '-c',
      'printf %s "$1" | grep -o \'"thread-id":"[^"]*"\' >"$0"',
      join(folder, CONVERSATION_FILE),
    ];
    // Its shared daemon reports the wrong pane, and lets a turn outlive a killed one.
    return {
      args: [
        '--no-daemon',
        '-c',
        server,
        ...(hasOwnSetting ? [] : ['-c', `notify=${toml(notify)}`]),
        ...args,
        ...positional(prompt),
      ],
    };
  },

  // Gemini takes MCP servers from its settings files alone.
  gemini(launch) {
    const id = chosenId(launch);
    return { args: [...launch.args, ...id.args, ...flagged('-i', launch.prompt)], files: id.files };
  },

  opencode({ mcp, folder, args, prompt, hasOwnSetting }) {
    const start = { args: [...args, ...flagged('--prompt', prompt)] };
    if (hasOwnSetting) return start;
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

export function resumeArguments(agent: string, id: string): string[] {
  return [{ codex: 'resume', opencode: '--session' }[agent] ?? '--resume', id];
}

export function conversationIdIn(text: string | null): string | null {
  return /"(?:session_id|thread-id)": ?"([\w-]+)"/.exec(text ?? '')?.[1] ?? null;
}
