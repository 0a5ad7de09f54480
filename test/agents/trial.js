// Takes one agent through the steps. run.js starts this inside the namespaces.
import { writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { startModel } from './model/server.js';
import { Stage } from './stage.js';
import { stepsFor } from './steps.js';

if (Object.keys(networkInterfaces()).some((name) => name !== 'lo')) {
  throw new Error('An agent may run only in an empty network namespace. Start run.js instead.');
}

const [agent, root, resultsFile, flag] = process.argv.slice(2);
const model = await startModel();
const stage = new Stage(agent, root, model);
const results = {};

for (const [name, step] of Object.entries(stepsFor(flag))) {
  if (stage.lacks(name)) {
    results[name] = 'n/a';
    continue;
  }
  try {
    await step(stage);
    results[name] = 'pass';
    console.error(`${agent}: ${name} passed`);
  } catch (error) {
    results[name] = 'FAIL';
    console.error(`${agent}: ${name} failed: ${error.message}\n${await stage.describe()}`);
    // The later steps would start from an unknown state.
    break;
  }
}

writeFileSync(resultsFile, JSON.stringify(results));
model.close();
