import { requireSupportedPlatform } from './availability.js';
import { bubblewrapSandbox } from './bubblewrap.js';
import type { Sandbox } from './interface.js';

/** Throws `sandbox_unavailable` on a platform that has none. */
export function platformSandbox(): Sandbox {
  requireSupportedPlatform(process);
  return bubblewrapSandbox;
}
