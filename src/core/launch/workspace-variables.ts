// The variables that a project file's `env:` and `ports:` give to every terminal of its workspace.
import { lastTrustedFile, trustedProject } from '../config/project.js';
import type { ProjectFile } from '../config/schema.js';
import type { Call } from '../context.js';
import { isFailure } from '../errors.js';
import { confines } from '../profiles/profile.js';
import { expandVariables, type Variables, variablesOf, without } from '../system/environment.js';
import { PERSON } from '../types.js';
import type { WorkspaceIdentity } from '../workspaces/identity.js';
import type { WorkspaceHandle } from '../workspaces/inventory.js';
import { assignPorts } from '../workspaces/ports.js';
import { isScrubbed, type Program } from './program.js';
import type { TerminalPlan } from './terminal-plan.js';

/** A variable such as BASH_ENV runs code, so an edit has no effect until it is trusted. It does not block a launch. */
async function usableFile(call: Call, root: string): Promise<ProjectFile | undefined> {
  try {
    return (await trustedProject(call, root))?.file;
  } catch (error) {
    if (!isFailure(error)) throw error;
    return lastTrustedFile(call, root);
  }
}

export async function workspaceVariables(call: Call, identity: WorkspaceIdentity): Promise<Variables> {
  const { env = [], ports = [] } = (await usableFile(call, identity.root)) ?? {};
  const assigned = Object.entries(await assignPorts(call, identity, [...new Set(ports)]));
  const portVariables = Object.fromEntries(assigned.map(([name, port]) => [name, String(port)]));
  // Under another name, a secret would reach the terminals of agents.
  const known = { ...without(call.tmux.env, isScrubbed), ...portVariables };
  const values = [...env].map(
    ([name, text]) => [name, expandVariables(text, known, call.paths.home)] as const,
  );
  return { ...Object.fromEntries(values), ...portVariables };
}

/** The program's own variables take precedence. */
export function withVariables(program: Program, variables: Variables): Program {
  const added = Object.keys(variables).filter((name) => !Object.hasOwn(program.env ?? {}, name));
  if (added.length === 0) return program;
  return {
    ...program,
    env: { ...variables, ...program.env },
    fromCaller: [...(program.fromCaller ?? []), ...added],
  };
}

/** The program of a terminal that is being launched, with its workspace's variables. A profile's own take precedence. */
export async function inWorkspace(
  call: Call,
  { key, root }: Pick<WorkspaceHandle, 'key' | 'root'>,
  { plain, record }: TerminalPlan,
  program: Program,
): Promise<Program> {
  if (!key || !root || (plain && call.actor === PERSON)) return program;
  const profile = record?.profile;
  const isSetByProfile = (name: string) =>
    profile?.layers.some(({ env }) => env.some(([one]) => one === name)) ?? false;
  const variables = variablesOf(without(await workspaceVariables(call, { key, root }), isSetByProfile));
  if (!confines(profile)) return withVariables(program, variables);
  // Set only inside the sandbox: LD_LIBRARY_PATH, for example, may name a folder that the sandbox can write to.
  const keptOut = Object.keys(variables).filter((name) => name !== 'PATH');
  return { ...program, env: { ...variables, ...program.env }, unset: [...(program.unset ?? []), ...keptOut] };
}
