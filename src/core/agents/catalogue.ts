// Combines the built-in agent definitions with the user's.
import type { AgentSandbox } from '../config/agent-sandbox-schema.js';
import type { AgentDefinition } from '../config/agent-schema.js';
import type { Context } from '../context.js';
import { asFailure, isFailure, LeasemuxError } from '../errors.js';
import { builtInAgent, builtInAgents, type Recognition } from './built-in/table.js';

export interface Agent extends AgentDefinition {
  name: string;
  command: string;
}

async function userDefinitions(context: Context): Promise<ReadonlyMap<string, AgentDefinition>> {
  return (await context.userFile('agents')).agents ?? new Map();
}

const joined = <T>(first: readonly T[] = [], second: readonly T[] = []) => [...first, ...second];

function extendRecognition(base: Recognition, custom: Recognition): Recognition {
  return {
    process: joined(base.process, custom.process),
    node_only: custom.node_only ?? base.node_only,
    script: joined(base.script, custom.script),
    markers: joined(base.markers, custom.markers),
  };
}

function extendSandbox(base: AgentSandbox = {}, custom: AgentSandbox = {}): AgentSandbox {
  return {
    folders: joined(base.folders, custom.folders),
    project_settings: joined(base.project_settings, custom.project_settings),
    project_files: { ...base.project_files, ...custom.project_files },
    env: { ...base.env, ...custom.env },
    hosts: joined(base.hosts, custom.hosts),
    optional_hosts: joined(base.optional_hosts, custom.optional_hosts),
    endpoint_env: joined(base.endpoint_env, custom.endpoint_env),
    endpoint_settings: joined(base.endpoint_settings, custom.endpoint_settings),
    login_env_settings: joined(base.login_env_settings, custom.login_env_settings),
  } satisfies Record<keyof AgentSandbox, unknown>;
}

function extend(base: AgentDefinition, custom: AgentDefinition): AgentDefinition {
  return {
    ...base,
    ...custom,
    ...extendRecognition(base, custom),
    status: joined(custom.status, base.status),
    login_env: joined(base.login_env, custom.login_env),
    launch: { ...base.launch, ...custom.launch },
    unattended: (base.unattended ?? custom.unattended) && { ...base.unattended, ...custom.unattended },
    sandbox: (base.sandbox ?? custom.sandbox) && extendSandbox(base.sandbox, custom.sandbox),
  };
}

/** The built-in definition that an agent starts from. */
async function baseOf(name: string, custom: AgentDefinition): Promise<AgentDefinition> {
  const baseName = custom.extends ?? name;
  const base = await builtInAgent(baseName);
  if (!base) return {};
  return { command: baseName, ...base, ...(baseName !== name && { title: name, registration: undefined }) };
}

export async function agentNames(context: Context): Promise<string[]> {
  return [...new Set([...builtInAgents.keys(), ...(await userDefinitions(context)).keys()])];
}

/** The whole definition of one of `agentNames`. */
export async function agentNamed(context: Context, name: string): Promise<Agent> {
  const custom = (await userDefinitions(context)).get(name) ?? {};
  return { name, command: name, ...extend(await baseOf(name, custom), custom) };
}

export function requireSandboxFacts({ name, sandbox }: Agent): AgentSandbox {
  if (sandbox) return sandbox;
  throw new LeasemuxError(
    'not_allowed',
    `${name} cannot run in a sandbox: its definition does not say which files it needs.`,
    `Use claude, codex, gemini or opencode, or ask the user to set agents.${name}.sandbox in leasemux.yaml.`,
  );
}

export async function allAgents(context: Context): Promise<Agent[]> {
  return Promise.all((await agentNames(context)).map((name) => agentNamed(context, name)));
}

/**
 * How to recognise each agent, without loading any built-in definition. The user's agents come first, so
 * that they can claim a built-in agent's program.
 */
export async function agentPrograms(context: Context): Promise<Map<string, Recognition>> {
  const agents = new Map<string, Recognition>();
  for (const [name, custom] of [...(await userDefinitions(context))].reverse()) {
    const base = (custom.extends ?? name) === name ? builtInAgents.get(name) : undefined;
    agents.set(name, extendRecognition(base ?? {}, custom));
  }
  for (const [name, builtIn] of builtInAgents) if (!agents.has(name)) agents.set(name, builtIn);
  return agents;
}

/** Reading and interrupting must work even if the user's file is invalid. `lmx status` reports the error. */
export function ignoringConfigErrors(context: Context): Context {
  const ignore = (error: unknown) =>
    isFailure(error, 'config_invalid') ? {} : Promise.reject(asFailure(error));
  return { ...context, userFile: (section) => context.userFile(section).catch(ignore) };
}
