// Where an agent keeps its files, and what the user's settings there say about its model.
import type { FileCondition } from '../config/agent-sandbox-schema.js';
import type { AgentDefinition } from '../config/agent-schema.js';
import { formatDestination, parseDestination } from '../config/host-entry.js';
import type { Environment } from '../system/environment.js';
import { readIfPossible } from '../system/files.js';

export interface User {
  env: Environment;
  home: string;
}

/** Expands a leading ~ or $VARIABLE. Returns undefined if the variable is not set. */
export function expandPath(path: string, { env, home }: User): string | undefined {
  const [start, variable] = /^(?:~|\$(\w+))(?=\/|$)/.exec(path) ?? [];
  if (start === undefined) return path;
  const folder = variable === undefined ? home : env[variable];
  return folder ? folder + path.slice(start.length) : undefined;
}

/** The first of `paths` whose variable is set. */
export const firstPath = (paths: readonly string[], user: User) =>
  paths.map((path) => expandPath(path, user)).find(Boolean);

export function matchesIn({ path, match }: FileCondition, user: User): RegExpExecArray[] {
  const file = firstPath(path, user);
  const content = file === undefined ? null : readIfPossible(file);
  return [...(content?.replace(/^\uFEFF/, '').matchAll(new RegExp(match, 'gmu')) ?? [])];
}

const valuesIn = (settings: readonly FileCondition[] = [], user: User) =>
  settings.flatMap((setting) => matchesIn(setting, user)).flatMap(([, value]) => value ?? []);

/** The variables that the agent logs in with: those in its definition, and those that its settings name. */
export const loginVariables = ({ login_env = [], sandbox }: AgentDefinition, user: User) => [
  ...login_env,
  ...valuesIn(sandbox?.login_env_settings, user),
];

/** The entry that allows a URL, if it is one. The host's loopback can be allowed only by its address. */
function hostEntriesFor(url: string): string[] {
  if (!URL.canParse(url)) return [];
  const { host, protocol } = new URL(url);
  const destination = parseDestination(host, protocol === 'http:' ? 80 : 443);
  if (!destination) return [];
  return [
    formatDestination(destination.host === 'localhost' ? { ...destination, host: '127.0.0.1' } : destination),
  ];
}

/** The model endpoints that the user has configured. A project's settings do not count: anyone may have written them. */
export function configuredEndpoints({ sandbox = {} }: AgentDefinition, user: User): string[] {
  const fromVariables = (sandbox.endpoint_env ?? []).flatMap((name) => user.env[name] ?? []);
  return [
    ...new Set([...fromVariables, ...valuesIn(sandbox.endpoint_settings, user)].flatMap(hostEntriesFor)),
  ];
}
