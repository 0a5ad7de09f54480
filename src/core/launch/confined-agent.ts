// Decides how a coding agent's own process is confined, and whether it may skip its permission prompts.
import { type Agent, agentNamed, requireSandboxFacts } from '../agents/catalogue.js';
import { configuredEndpoints } from '../agents/locations.js';
import { parseDestination } from '../config/host-entry.js';
import type { Call } from '../context.js';
import { LeasemuxError } from '../errors.js';
import { judgeBy, networkAccessOf } from '../profiles/network/host-list.js';
import { combine, confinementOf, confines, namesOf } from '../profiles/profile.js';
import { accessAt } from '../profiles/sandbox/confinement.js';
import type { Profile } from '../store/profile-format.js';
import type { TerminalRecord } from '../store/terminal-records.js';
import { requireAgent } from './agent.js';
import { planProfile } from './profile.js';

export interface ConfinementRequest {
  agent?: string;
  profile?: string;
  unattended?: boolean;
}

export interface AgentConfinement {
  profile: Profile | undefined;
  unattended: true | undefined;
}

export function checkUnattendedHasAgent({ agent, unattended }: ConfinementRequest): void {
  if (unattended && agent === undefined)
    throw new LeasemuxError('bad_input', '--unattended requires an agent.', 'Add --agent.');
}

function requireSandbox(profile: Profile | undefined): void {
  if (confines(profile)) return;
  throw new LeasemuxError(
    'not_allowed',
    `An unattended agent needs a sandbox, and the profile ${namesOf(profile).join(', ')} has none.`,
    'Omit --profile, or add sandbox: workspace-write to the profile.',
  );
}

const canWriteHome = (profile: Profile) => accessAt(confinementOf(profile), profile.home) === 'write';

const endpointsOf = ({ env, paths }: Call, agent: Agent) =>
  configuredEndpoints(agent, { env, home: paths.home });

/** Writes only to the workspace, reaches the agent's model, and asks for any other host. */
async function unattendedProfile(call: Call, root: string, agent: Agent): Promise<Profile> {
  const { hosts = [], optional_hosts: deny = [] } = requireSandboxFacts(agent);
  const { profileCatalogue } = await import('../profiles/catalogue.js');
  const base = (await profileCatalogue(call, root)).resolve(['workspace-write']);
  const list = { allow: [...hosts, ...endpointsOf(call, agent)], deny, ask: true };
  const layers = base.layers
    .filter(({ source }) => source === 'built-in')
    .map((layer) => ({
      ...layer,
      name: 'unattended',
      sandbox: { ...layer.sandbox, network: false, hosts: list },
    }));
  const profile = { ...base, layers };
  if (!canWriteHome(profile)) return profile;
  throw new LeasemuxError(
    'not_allowed',
    `Cannot run an agent unattended in ${root}: it could write to your whole home directory.`,
    'Open a project with lmx open, and launch it there.',
  );
}

/** `planned` combines the requested profile and the caller's ceiling. */
export async function planConfinement(
  call: Call,
  root: string,
  request: ConfinementRequest & { agent: string },
  planned: Profile | undefined,
): Promise<AgentConfinement> {
  const agent = await requireAgent(call, request.agent);
  if (request.unattended && !agent.unattended) {
    throw new LeasemuxError(
      'not_allowed',
      `${agent.name} cannot run unattended: its definition does not say how to skip its prompts.`,
      `Use claude, codex, gemini or opencode, or set agents.${agent.name}.unattended in your leasemux.yaml.`,
    );
  }
  const needsDefault = request.unattended && request.profile === undefined;
  const profile = needsDefault ? combine(await unattendedProfile(call, root, agent), planned) : planned;
  if (request.unattended) requireSandbox(profile);
  if (confines(profile)) requireSandboxFacts(agent);
  // Nobody is there to answer the prompts of an unattended lead's agents either.
  const isInherited = call.scope?.sandboxed?.unattended === true && agent.unattended !== undefined;
  return { profile, unattended: request.unattended || isInherited || undefined };
}

/** For a caller that must check a launch before its workspace exists. */
export async function checkAgentLaunch(call: Call, root: string, request: ConfinementRequest): Promise<void> {
  checkUnattendedHasAgent(request);
  const { agent, profile: name } = request;
  if (agent === undefined) return;
  const planned = await planProfile(call, root, name === undefined ? [] : [name]);
  const { profile } = await planConfinement(call, root, { ...request, agent }, planned);
  if (profile && confines(profile)) await (await import('./sandbox.js')).verifySandbox(call, profile);
}

/** Every start passes through this, so no restart or restore can skip an agent's prompts outside a sandbox. */
export function confinedAgentFields({
  codingAgent,
  profile,
}: Partial<TerminalRecord>): Pick<TerminalRecord, 'profile' | 'scrubbed'> {
  if (codingAgent?.unattended) requireSandbox(profile);
  if (!codingAgent || !profile || !confines(profile)) return {};
  const layers = profile.layers.map((layer) => ({
    ...layer,
    sandbox: { ...layer.sandbox, protectsAgents: true as const },
  }));
  return { profile: combine({ ...profile, layers }), scrubbed: true };
}

/** Warns of a profile in which the agent cannot work, or that hardly confines it. */
export async function confinementWarnings(
  call: Call,
  { codingAgent, profile }: Partial<TerminalRecord> = {},
): Promise<string[]> {
  if (!codingAgent || !profile || !confines(profile)) return [];
  const agent = await agentNamed(call, codingAgent.agent);
  const endpoints = endpointsOf(call, agent);
  const hosts = endpoints.length > 0 ? endpoints : (agent.sandbox?.hosts ?? []);
  const access = networkAccessOf(confinementOf(profile).layers);
  const mayReach = (entry: string) => {
    const destination = parseDestination(entry, 443);
    if (typeof access === 'boolean') return access;
    return !destination || ['allow', 'ask'].includes(judgeBy(access)(destination));
  };
  return [
    ...(hosts.length > 0 && !hosts.some(mayReach)
      ? [`${agent.name} cannot reach its model. Add ${hosts.join(', ')} to network.allow in the profile.`]
      : []),
    ...(canWriteHome(profile)
      ? [
          `${agent.name} can write to your home directory, including files such as ~/.bashrc that run outside its sandbox.`,
        ]
      : []),
  ];
}
