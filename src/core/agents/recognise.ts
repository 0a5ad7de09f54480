import { basename } from 'node:path';
import type { Environment } from '../system/environment.js';
import { childrenOf, type Foreground, processes } from '../system/processes.js';
import { builtInAgents, type Recognition } from './built-in/table.js';

export const markerVariables = [...builtInAgents.values()].flatMap(({ markers = [] }) => markers);

type Agents = ReadonlyMap<string, Recognition>;

export function agentByMarker(env: Environment, agents: Agents = builtInAgents): string | null {
  return [...agents].find(([, { markers }]) => markers?.some((name) => env[name]))?.[0] ?? null;
}

const interpreter = /^(node(js)?|bun|python[\d.]*|ruby|perl|(ba|da|z)?sh)$/;
const launcher = /^(npm|npx|pnpm|yarn|bunx|uvx?|mise|node|(ba|da|z)?sh)\b/;
const node = /^(node(js)?|bun)$/;
const MAX_LAUNCHERS = 3;

/** The script that an interpreter runs. */
function scriptOf([program = '', ...args]: readonly string[]): string | undefined {
  const runsScript =
    interpreter.test(basename(program).replace(/^-/, '')) && !/^-\w*[ce]$/.test(args[0] ?? '');
  return runsScript ? args.find((arg) => !arg.startsWith('-')) : undefined;
}

/** A process's program name. For an interpreter, it is the name of the script. */
export function programName(argv: readonly string[]): string {
  const name = basename(scriptOf(argv) ?? basename(argv[0] ?? '').replace(/^-/, ''));
  return name.replace(/\.([cm]?js|py|exe)$/, '');
}

/** The agent that a command line runs. */
export function agentRunBy(argv: readonly string[], agents: Agents): string | null {
  const [program, script] = [programName(argv), scriptOf(argv)];
  // An installed command has no extension, unlike a project's own pi.js.
  const isNodeCommand = node.test(basename(argv[0] ?? '')) && basename(script ?? '') === program;
  for (const [name, agent] of agents) {
    if (agent.script?.some((ending) => script?.endsWith(ending))) return name;
    const hasName = name === program || agent.process?.includes(program);
    if (hasName && (!agent.node_only || isNodeCommand)) return name;
  }
  return null;
}

/** The agent in a foreground job, also behind a launcher such as npx. */
export function agentIn({ pid, argv }: Foreground, agents: Agents, depth = 0): string | null {
  const agent = agentRunBy(argv, agents);
  if (agent || depth === MAX_LAUNCHERS || !launcher.test(basename(argv[0] ?? ''))) return agent;
  const group = processes.inspect(pid)?.group;
  for (const child of childrenOf(pid).filter((one) => processes.inspect(one)?.group === group)) {
    const found = agentIn({ pid: child, argv: processes.argv(child) }, agents, depth + 1);
    if (found) return found;
  }
  return null;
}
