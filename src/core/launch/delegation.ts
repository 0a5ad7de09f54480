// The rules for an agent that launches another agent: who may, how many, and what the new agent inherits.
import { agentNamed } from '../agents/catalogue.js';
import { loginVariables } from '../agents/locations.js';
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { limits } from '../limits.js';
import { ceilingNames, ceilingOf } from '../profiles/ceiling.js';
import { namesOf } from '../profiles/profile.js';
import type { Delegation } from '../store/delegation-format.js';
import { callersDelegation } from '../store/delegations.js';
import type { Profile } from '../store/profile-format.js';
import type { Environment } from '../system/environment.js';
import { readSessionEnvironment } from '../tmux/environment.js';
import type { WorkspaceHandle } from '../workspaces/inventory.js';
import { callerEnvironment } from './environment.js';

function cannotLaunch(reason: string): LeasemuxError {
  return new LeasemuxError(
    'not_allowed',
    `This agent cannot launch another agent: ${reason}.`,
    'Do the work yourself, or ask the user to launch the agent.',
  );
}

/** Throws unless the calling agent may launch an agent. Returns the new agent's leads. */
export async function authorizeLead(call: Call, root: string): Promise<string[]> {
  if (call.backend === 'pty') throw cannotLaunch('that needs the tmux backend');
  const ceiling = await ceilingOf(call, root);
  const { checksCommands } = await import('../profiles/verdict.js');
  if (ceiling && checksCommands(ceiling)) {
    throw cannotLaunch(
      `its profile (${namesOf(ceiling).join(', ')}) has command rules, which cannot be applied to the new agent's own process`,
    );
  }
  const above = callersDelegation(call.store, call.actor, call.env.LEASEMUX_ACTOR)?.leads ?? [];
  if (above.length >= limits.delegationDepth)
    throw cannotLaunch(`agents can launch agents only ${limits.delegationDepth} levels deep`);
  return [...above, call.actor];
}

export async function planDelegation(call: Call, { root, key }: WorkspaceHandle): Promise<Delegation> {
  return {
    leads: await authorizeLead(call, root ?? call.cwd),
    ceiling: ceilingNames(call),
    ...(call.scope && { workspace: { root: root ?? call.scope.root, key: key ?? undefined } }),
  };
}

/** The limit covers every level below the first lead, so that it does not multiply with depth. */
export function checkAgentCapacity([first]: readonly string[], workspaces: readonly WorkspaceHandle[]): void {
  const running = workspaces
    .flatMap(({ terminals }) => terminals)
    .filter(({ record, exited }) => !exited && record?.codingAgent?.delegation?.leads[0] === first);
  if (running.length < limits.delegatedAgents) return;
  throw new LeasemuxError(
    'operation_capacity',
    `${first} has reached the limit of ${limits.delegatedAgents} running agents.`,
    `Close one first: ${running.map(({ address }) => address).join(', ')}`,
  );
}

export const loginNamesOf = async (call: Call, agent: string) =>
  loginVariables(await agentNamed(call, agent), { env: call.env, home: call.paths.home });

/** A profile's secrets are for the commands in its terminals, not for an agent's own process. */
export function withOnlySecrets(profile: Profile, names: readonly string[]): Profile {
  const layers = profile.layers.map((layer) => ({
    ...layer,
    env: layer.env.filter(([name, value]) => typeof value === 'string' || names.includes(name)),
  }));
  return { ...profile, layers };
}

/**
 * The caller's environment, with the login variables that it lacks taken from the workspace. Some agents give their
 * MCP servers a minimal environment, and a lead that an agent launched has only its own login.
 */
export async function environmentWithLogin(
  call: Call,
  sessionId: string | null,
  names: readonly string[],
): Promise<Environment> {
  const env = callerEnvironment(call);
  if (sessionId === null || names.every((name) => env[name] !== undefined)) return env;
  const { global, session } = await readSessionEnvironment(call.tmux, sessionId);
  const login = names.flatMap((name) => {
    const value = env[name] ?? (session.has(name) ? session : global).get(name);
    return typeof value === 'string' ? [[name, value] as const] : [];
  });
  return { ...env, ...Object.fromEntries(login) };
}
