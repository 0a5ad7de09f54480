import type { Context } from '../context.js';
import { asFailure, isFailure } from '../errors.js';
import { builtInAgents } from './recognise.js';
import type { AgentRules } from './rules.js';

/** Program names, and the agent that each is. */
export async function agentPrograms(context: Context): Promise<Map<string, string>> {
  const { agents = [] } = await context.userFile('agents');
  const declared = [...agents].flatMap(([agent, { process = [] }]) =>
    [agent, ...process].map((program): [string, string] => [program, agent]),
  );
  return new Map([...builtInAgents.map((agent): [string, string] => [agent, agent]), ...declared]);
}

/** The user's status rules are tried before ours. Their other rules replace ours. */
export async function rulesFor(context: Context, agent: string): Promise<AgentRules> {
  const { builtInRules } = await import('./screen-rules.js');
  const ours = new Map<string, AgentRules>(Object.entries(builtInRules)).get(agent);
  const theirs = (await context.userFile('agents')).agents?.get(agent);
  return {
    status: [...(theirs?.status ?? []), ...(ours?.status ?? [])],
    inputBox: theirs?.input_box ?? ours?.inputBox,
    queued: theirs?.queued ?? ours?.queued,
  };
}

/** For looking and interrupting, which a mistake in the user's file must not stop. `lmx status` reports it. */
export function despiteMistakes(context: Context): Context {
  const ignore = (error: unknown) =>
    isFailure(error, 'config_invalid') ? {} : Promise.reject(asFailure(error));
  return { ...context, userFile: (section) => context.userFile(section).catch(ignore) };
}
