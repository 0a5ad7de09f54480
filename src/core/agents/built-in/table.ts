import type { AgentDefinition, BuiltInName } from '../../config/agent-schema.js';

/** The keys of a definition that identify an agent's process and the commands that it runs. */
export type Recognition = Pick<AgentDefinition, 'process' | 'node_only' | 'script' | 'markers'>;

interface AgentEntry extends Recognition {
  load(): Promise<{ agent: AgentDefinition }>;
}

/** Every call needs to recognise agents, but few need the rest of a definition, so that is loaded lazily. */
export const builtInAgents: ReadonlyMap<string, AgentEntry> = new Map(
  Object.entries({
    claude: { markers: ['CLAUDECODE'], script: ['/claude-code/cli.js'], load: () => import('./claude.js') },
    codex: {
      markers: ['CODEX_THREAD_ID', 'CODEX_SANDBOX', 'CODEX_SANDBOX_NETWORK_DISABLED', 'CODEX_CI'],
      load: () => import('./codex.js'),
    },
    gemini: { markers: ['GEMINI_CLI'], load: () => import('./gemini.js') },
    opencode: { markers: ['OPENCODE'], load: () => import('./opencode.js') },
    copilot: {
      markers: ['COPILOT_CLI'],
      script: ['/@github/copilot/npm-loader.js'],
      load: () => import('./copilot.js'),
    },
    qwen: { markers: ['QWEN_CODE'], script: ['/qwen-code/cli-entry.js'], load: () => import('./qwen.js') },
    pi: {
      markers: ['PI_CODING_AGENT'],
      node_only: true,
      script: ['/pi-coding-agent/dist/bundle/cli.js'],
      load: () => import('./pi.js'),
    },
    cline: { markers: ['CLINE_WRAPPER_PATH'], load: () => import('./cline.js') },
    continue: {
      process: ['cn'],
      node_only: true,
      script: ['/@continuedev/cli/dist/cn.js'],
      load: () => import('./continue.js'),
    },
    kilo: { process: ['kilocode'], node_only: true, load: () => import('./kilo.js') },
    crush: { load: () => import('./crush.js') },
  } satisfies Record<BuiltInName, AgentEntry>),
);

export async function builtInAgent(name: string): Promise<AgentDefinition | undefined> {
  const entry = builtInAgents.get(name);
  if (!entry) return undefined;
  const { process, node_only, script, markers } = entry;
  return { process, node_only, script, markers, ...(await entry.load()).agent };
}
