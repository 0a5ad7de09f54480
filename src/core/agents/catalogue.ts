import type { Context } from '../context.js';
import { asFailure, isFailure } from '../errors.js';
import { builtInAgent, builtInAgents } from './built-in/table.js';
import type { AgentRules } from './rules.js';

const builtInEntries = () => [...builtInAgents.keys()].map((agent): [string, string] => [agent, agent]);

/** Maps each agent that can be launched to its command. */
export async function agentCommands(context: Context): Promise<Map<string, string>> {
  const { agents = [] } = await context.userFile('agents');
  return new Map([
    ...builtInEntries(),
    ...[...agents].map(([agent, { command }]): [string, string] => [agent, command ?? agent]),
  ]);
}

/** Maps program names to agent names. */
export async function agentPrograms(context: Context): Promise<Map<string, string>> {
  const { agents = [] } = await context.userFile('agents');
  const declared = [...agents].flatMap(([agent, { process = [] }]) =>
    [agent, ...process].map((program): [string, string] => [program, agent]),
  );
  return new Map([...builtInEntries(), ...declared]);
}

/** The user's status rules are tried before the built-in ones. Their other rules replace the built-in ones. */
export async function rulesFor(context: Context, agent: string): Promise<AgentRules> {
  const builtIn = (await builtInAgent(agent))?.rules;
  const custom = (await context.userFile('agents')).agents?.get(agent);
  return {
    status: [...(custom?.status ?? []), ...(builtIn?.status ?? [])],
    inputBox: custom?.input_box ?? builtIn?.inputBox,
    queued: custom?.queued ?? builtIn?.queued,
  };
}

/** Reading and interrupting must work even if the user's file is invalid. `lmx status` reports the error. */
export function ignoringConfigErrors(context: Context): Context {
  const ignore = (error: unknown) =>
    isFailure(error, 'config_invalid') ? {} : Promise.reject(asFailure(error));
  return { ...context, userFile: (section) => context.userFile(section).catch(ignore) };
}
