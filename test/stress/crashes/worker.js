// One of the crowd: it makes the calls that it is sent, one at a time, until it is killed.
import { createInterface } from 'node:readline';
import { createAuthority } from '../../../dist/index.js';

const agent = createAuthority({ actor: process.argv[2] });
const person = createAuthority();

console.log('{}');
for await (const line of createInterface({ input: process.stdin })) {
  const { name, input, operationId, byPerson } = JSON.parse(line);
  const answer = await (byPerson ? person : agent).call(name, input, { operationId }).then(
    (result) => ({ result }),
    (error) => ({ error: error.toJSON() }),
  );
  console.log(JSON.stringify(answer));
}
