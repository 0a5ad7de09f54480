import { builtInAgent, builtInAgents } from '../../src/core/agents/built-in/table.js';

export const builtInRules = Object.fromEntries(
  await Promise.all([...builtInAgents.keys()].map(async (name) => [name, await builtInAgent(name)])),
);
