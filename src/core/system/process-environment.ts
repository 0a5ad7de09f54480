import type { Variables } from './environment.js';
import { readIfPossible } from './files.js';

/** The environment variables that the process started with. Null if the system does not expose them. */
export function environmentOf(pid: number): Variables | null {
  const entries = readIfPossible(`/proc/${pid}/environ`);
  if (!entries) return null;
  const pairs = entries.matchAll(/([^=\0]+)=([^\0]*)/g);
  return Object.fromEntries(Array.from(pairs, ([, name = '', value = '']) => [name, value]));
}
