import type { BuiltInAgent } from '../launching.js';

interface Row {
  /** The variables that it sets for the commands that it runs. */
  markers: readonly string[];
  /** How the path of its script ends, where an interpreter runs one that is not named after it. */
  script?: string;
  load(): Promise<{ agent: BuiltInAgent }>;
}

/** Each agent, by the name of its program. Every call needs the markers, and few need the rest. */
export const builtInAgents: ReadonlyMap<string, Row> = new Map(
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
