// One of the crowd: it makes the calls that it is sent, one at a time, until it is killed.
import { createInterface } from 'node:readline';
import { createAuthority } from '../../../dist/index.js';

const authorities = new Map();

function authorityFor({ byPerson, host, env }) {
  const options = { actor: byPerson ? undefined : process.argv[2], host, env };
  const key = JSON.stringify(options);
  if (!authorities.has(key)) authorities.set(key, createAuthority(options));
  return authorities.get(key);
}

console.log('{}');
for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  const { name, input, operationId } = request;
  const answer = await authorityFor(request)
    .call(name, input, { operationId })
    .then(
      (result) => ({ result }),
      (error) => ({ error: error.toJSON() }),
    );
  console.log(JSON.stringify(answer));
}
for (const authority of authorities.values()) await authority.close();
