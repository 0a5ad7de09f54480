import type { BuiltInAgent } from '../launching.js';

interface AgentEntry {
  /** The environment variables that it sets for the commands that it runs. */
  markers: readonly string[];
  /** The path suffix of its script, if an interpreter runs it from a file with another name. */
  script?: string;
  load(): Promise<{ agent: BuiltInAgent }>;
}

/** The agents by program name. Every call needs the markers but few need the rest, so that is loaded lazily. */
export const builtInAgents: ReadonlyMap<string, AgentEntry> = new Map(
  Object.entries({
    claude: { markers: ['CLAUDECODE'], script: '/claude-code/cli.js', load: () => import('./claude.js') },
    codex: {
      markers: ['CODEX_THREAD_ID', 'CODEX_SANDBOX', 'CODEX_SANDBOX_NETWORK_DISABLED', 'CODEX_CI'],
      load: () => import('./codex.js'),
    },
    gemini: { markers: ['GEMINI_CLI'], load: () => import('./gemini.js') },
    opencode: { markers: ['OPENCODE'], load: () => import('./opencode.js') },
  }),
);

export async function builtInAgent(name: string): Promise<BuiltInAgent | undefined> {
  return (await builtInAgents.get(name)?.load())?.agent;
}
