import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { project, test } from '../support/world.js';

const NEXT = '--- next line ---';

test("each command of the README's tour prints what the README says", async ({ world }) => {
  const [tour] = /^## A five-minute tour[^]*?^## /m.exec(readFileSync(`${project}/README.md`, 'utf8'));
  const lines = [...tour.matchAll(/```sh\n([^`]*)\n```/g)].flatMap(([, block]) => block.split('\n'));
  expect(lines.length).toBeGreaterThan(10);

  world.write('.gitconfig', '[user]\nname = User\nemail = user@example.com\n');
  const script = ['exec 2>&1', ...lines.flatMap((line) => [line, `echo '${NEXT}'`])].join('\n');
  const outputs = (await world.start(['bash', '-c', script])).stdout.split(`${NEXT}\n`);
  for (const [index, line] of lines.entries()) {
    const [, promised] = line.split('# → ');
    if (promised) expect(outputs[index], line).toContain(promised);
    else expect(outputs[index], line).toBe('');
  }
  expect(await world.sessions()).toEqual([]);
});
