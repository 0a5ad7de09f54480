import type { Variables } from './environment.js';
import { readIfPossible } from './files.js';

/** The variables that the process was started with. Null where the system does not tell. */
export function environmentOf(pid: number): Variables | null {
  const entries = readIfPossible(`/proc/${pid}/environ`);
  if (!entries) return null;
  const pairs = entries.matchAll(/([^=\0]+)=([^\0]*)/g);
  return Object.fromEntries(Array.from(pairs, ([, name = '', value = '']) => [name, value]));
}
