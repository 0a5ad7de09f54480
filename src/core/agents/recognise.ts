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

/** A process's program name. For an interpreter, it is the name of the script. */
export function programName([program = '', ...args]: readonly string[]): string {
  const name = basename(program).replace(/^-/, '');
  const runsScript =
    interpreter.test(name) && !args.some((arg, index) => index === 0 && /^-\w*[ce]$/.test(arg));
  const script = runsScript ? args.find((arg) => !arg.startsWith('-')) : undefined;
  for (const [agent, row] of builtInAgents) if (row.script && script?.endsWith(row.script)) return agent;
  return basename(script ?? name).replace(/\.([cm]?js|py|exe)$/, '');
}

/** The agent in a foreground job, also behind a launcher such as npx. `agents` maps program names to agents. */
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
