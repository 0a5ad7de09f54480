import { expect } from 'vitest';

const PER_WORKSPACE = 10;

/** Adds workspaces of ten terminals each, made as users make them, until there are `total` terminals. */
export async function growTo(world, total) {
  const windows = Array.from({ length: PER_WORKSPACE }, (_, index) => ({
    window_name: `shell${index}`,
    panes: [''],
  }));
  const layout = world.write('crowd.json', JSON.stringify({ windows }));
  for (let index = (await world.sessions()).length; index < total / PER_WORKSPACE; index++)
    await world.lmx('open', world.dir(`project${index}`), '--layout', layout);
  const idleCount = async () =>
    (await world.lmx('ls')).workspaces
      .flatMap(({ terminals }) => terminals)
      .filter(({ status, since }) => status === 'idle' && since).length;
  await expect.poll(idleCount, { timeout: 120_000, interval: 500 }).toBe(total);
  // tmux saves a moment after each change.
  await expect.poll(() => world.tmux('display', '-p', '#{@lmx_save_pending}')).toBe('');
}
