import { basename } from 'node:path';
import type { Environment } from '../system/environment.js';
import { childrenOf, executableOf, type Foreground, processes } from '../system/processes.js';
import { builtInAgents, type Recognition } from './built-in/table.js';

export const markerVariables = [...builtInAgents.values()].flatMap(({ markers = [] }) => markers);

type Agents = ReadonlyMap<string, Recognition>;

export function agentByMarker(env: Environment, agents: Agents = builtInAgents): string | null {
  return [...agents].find(([, { markers }]) => markers?.some((name) => env[name]))?.[0] ?? null;
}

const interpreter = /^(node(js)?|bun|python[\d.]*|ruby|perl|(ba|da|z)?sh)$/;
const launcher = /^(npm|npx|pnpm|yarn|bunx|uvx?|mise|node|(ba|da|z)?sh)\b/;
const MAX_LAUNCHERS = 3;

// Linux adds " (deleted)" to the path of a program that was upgraded while it ran.
const isNode = (path: string) => /^(node(js)?(-?\d+)?|bun)( \(deleted\))?$/.test(basename(path));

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

/** The agent that a command line runs. `executable` gives the real program of a process that renamed itself. */
export function agentRunBy(
  argv: readonly string[],
  agents: Agents,
  executable: () => string | null,
): string | null {
  const [program, script] = [programName(argv), scriptOf(argv)];
  // An installed command has no extension, unlike a project's own pi.js.
  const isNodeCommand = () =>
    script === undefined ? isNode(executable() ?? '') : isNode(argv[0] ?? '') && basename(script) === program;
  for (const [name, agent] of agents) {
    if (agent.script?.some((ending) => script?.endsWith(ending))) return name;
    const hasName = name === program || agent.process?.includes(program);
    if (hasName && (!agent.node_only || isNodeCommand())) return name;
  }
  return null;
}

/** The agent's own process in a foreground job, also behind a launcher such as npx. */
export function agentProcessIn(
  { pid, argv }: Foreground,
  agents: Agents,
  depth = 0,
): (Foreground & { name: string }) | null {
  const name = agentRunBy(argv, agents, () => executableOf(pid));
  if (name !== null) return { name, pid, argv };
  if (depth === MAX_LAUNCHERS || !launcher.test(basename(argv[0] ?? ''))) return null;
  const group = processes.inspect(pid)?.group;
  for (const child of childrenOf(pid).filter((one) => processes.inspect(one)?.group === group)) {
    const found = agentProcessIn({ pid: child, argv: processes.argv(child) }, agents, depth + 1);
    if (found) return found;
  }
  return null;
}

export const agentIn = (job: Foreground, agents: Agents) => agentProcessIn(job, agents)?.name ?? null;
