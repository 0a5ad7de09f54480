import { basename } from 'node:path';
import type { Environment } from '../system/environment.js';
import { childrenOf, type Foreground, processes } from '../system/processes.js';
import { builtInAgents } from './built-in/table.js';

export const markerVariables = [...builtInAgents.values()].flatMap(({ markers }) => markers);

export function agentByMarker(env: Environment): string | null {
  return [...builtInAgents].find(([, { markers }]) => markers.some((name) => env[name]))?.[0] ?? null;
}

const interpreter = /^(node(js)?|bun|python[\d.]*|ruby|perl|(ba|da|z)?sh)$/;
const launcher = /^(npm|npx|pnpm|yarn|bunx|uvx?|mise|node|(ba|da|z)?sh)\b/;
const MAX_LAUNCHERS = 3;

/** The program that a process is, looking through an interpreter to its script. */
export function programName([program = '', ...args]: readonly string[]): string {
  const name = basename(program).replace(/^-/, '');
  const runsScript =
    interpreter.test(name) && !args.some((arg, index) => index === 0 && /^-\w*[ce]$/.test(arg));
  const script = runsScript ? args.find((arg) => !arg.startsWith('-')) : undefined;
  for (const [agent, row] of builtInAgents) if (row.script && script?.endsWith(row.script)) return agent;
  return basename(script ?? name).replace(/\.([cm]?js|py|exe)$/, '');
}

/** The agent that a foreground job is, or that it only launches. `agents` maps program names to agents. */
export function agentIn(
  { pid, argv }: Foreground,
  agents: ReadonlyMap<string, string>,
  depth = 0,
): string | null {
  const agent = agents.get(programName(argv));
  if (agent || depth === MAX_LAUNCHERS || !launcher.test(basename(argv[0] ?? ''))) return agent ?? null;
  const group = processes.inspect(pid)?.group;
  for (const child of childrenOf(pid).filter((one) => processes.inspect(one)?.group === group)) {
    const found = agentIn({ pid: child, argv: processes.argv(child) }, agents, depth + 1);
    if (found) return found;
  }
  return null;
}
