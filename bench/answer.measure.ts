import { readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { lmxArgv, project, test } from '../test/support/world.js';
import { interleave } from './support/compare.js';
import { costOf } from './support/cost.js';
import { reportRatio } from './support/report.js';

const earlierTurn = [
  { type: 'user', message: { content: 'An earlier prompt' } },
  {
    type: 'assistant',
    message: { content: [{ type: 'text', text: 'word '.repeat(400) }], stop_reason: 'end_turn' },
  },
]
  .map((record) => `${JSON.stringify(record)}\n`)
  .join('');

test('answer', async ({ world }) => {
  symlinkSync(`${project}/test/support/recording-agent.js`, `${world.dir('lib')}/claude`);
  world.program('claude', `exec node ${world.path('lib/claude')} "$@"`);
  await world.open();

  /** Starts an agent, gets one answer, and puts that many megabytes of earlier turns before it. */
  async function contender(name, megabytes) {
    const target = `api:${name}`;
    const reaches = (status) => expect.poll(() => world.lmx('status', target)).toMatchObject({ status });
    await world.lmx('launch', target, '--agent', 'claude');
    await reaches('idle');
    await world.lmx('send', target, name);
    await reaches('done');
    const folder = world.path('.claude/projects/api');
    const path = readdirSync(folder)
      .map((file) => `${folder}/${file}`)
      .find((file) => statSync(file).size < 1e6);
    const history = earlierTurn.repeat(Math.ceil((megabytes * 1e6) / earlierTurn.length));
    writeFileSync(path, history + readFileSync(path, 'utf8'));
    expect(await world.lmx('answer', target)).toMatchObject({ prompt: name, source: 'transcript' });
    return async () => (await costOf(world, [...lmxArgv, 'answer', target])).clock;
  }

  const ms = await interleave(
    { small: await contender('small', 1), large: await contender('large', 100) },
    21,
  );
  reportRatio('answer, a transcript of 100 MB ÷ 1 MB', ms.large, ms.small, { atMost: 1.5 });
});
