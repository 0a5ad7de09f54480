// Runs the CLI with little memory and processor time.
import { expect } from 'vitest';
import { lmxArgv } from '../support/world.js';

export const MiB = 1024 * 1024;
const [node, bin] = lmxArgv;

/** Processor seconds stand for "quickly", because a busy machine does not stretch them. */
export const capped = (seconds) => [
  'prlimit',
  `--data=${512 * MiB}`,
  `--cpu=${seconds}`,
  node,
  '--max-old-space-size=192',
  bin,
];

export async function cli(world, args, options = {}) {
  const { stdout, stderr } = await world.start([...capped(5), '--json', ...args], options);
  if (!stdout) throw new Error(`No answer: ${stderr.slice(0, 500)}`);
  return JSON.parse(stdout);
}

export const refusal = (code, limit) => ({ error: { code, message: expect.stringContaining(limit) } });
