import { builtInAgents } from '../../src/core/agents/built-in/table.js';

export const builtInRules = Object.fromEntries(
  await Promise.all([...builtInAgents].map(async ([name, { load }]) => [name, (await load()).agent.rules])),
);
