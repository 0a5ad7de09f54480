import type { Context } from '../context.js';
import { asFailure, isFailure } from '../errors.js';
import { builtInAgent, builtInAgents } from './built-in/table.js';
import type { AgentRules } from './rules.js';

const byOwnName = () => [...builtInAgents.keys()].map((agent): [string, string] => [agent, agent]);

/** Each agent that can be launched, and its command. */
export async function agentCommands(context: Context): Promise<Map<string, string>> {
  const { agents = [] } = await context.userFile('agents');
  return new Map([
    ...byOwnName(),
    ...[...agents].map(([agent, { command }]): [string, string] => [agent, command ?? agent]),
  ]);
}

/** Program names, and the agent that each is. */
export async function agentPrograms(context: Context): Promise<Map<string, string>> {
  const { agents = [] } = await context.userFile('agents');
  const declared = [...agents].flatMap(([agent, { process = [] }]) =>
    [agent, ...process].map((program): [string, string] => [program, agent]),
  );
  return new Map([...byOwnName(), ...declared]);
}

/** The user's status rules are tried before ours. Their other rules replace ours. */
export async function rulesFor(context: Context, agent: string): Promise<AgentRules> {
  const ours = (await builtInAgent(agent))?.rules;
  const theirs = (await context.userFile('agents')).agents?.get(agent);
  return {
    status: [...(theirs?.status ?? []), ...(ours?.status ?? [])],
    inputBox: theirs?.input_box ?? ours?.inputBox,
    queued: theirs?.queued ?? ours?.queued,
  };
}

/** For looking and interrupting, which a mistake in the user's file must not stop. `lmx status` reports it. */
export function ignoringConfigErrors(context: Context): Context {
  const ignore = (error: unknown) =>
    isFailure(error, 'config_invalid') ? {} : Promise.reject(asFailure(error));
  return { ...context, userFile: (section) => context.userFile(section).catch(ignore) };
}
