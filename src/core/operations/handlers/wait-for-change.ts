import type { Call } from '../../context.js';
import { checkoutOf } from '../../workspaces/checkout.js';
import { ChangeMonitor } from '../../workspaces/rest.js';

/** Leaves time for a listing and a frame, so that a change is shown within 2 s. */
const INTERVAL_MS = 1500;

/** One for each authority. Keyed on the tmux gateway, which all its calls share. */
const monitors = new WeakMap<Call['tmux'], ChangeMonitor>();

export async function waitForChange(
  call: Call,
  { roots = [] }: { roots?: string[] },
): Promise<{ sampled: boolean }> {
  const monitor = monitors.get(call.tmux) ?? new ChangeMonitor(call, INTERVAL_MS);
  monitors.set(call.tmux, monitor);
  return { sampled: await monitor.waitForChange(() => roots.map(checkoutOf)) };
}
