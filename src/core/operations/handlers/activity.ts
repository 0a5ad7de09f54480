import type { Call } from '../../context.js';
import { type Activity, activityIn } from '../../workspaces/activity.js';

export async function activity(
  call: Call,
  { addresses }: { addresses?: string[] },
): Promise<{ terminals: Record<string, Activity> }> {
  return { terminals: await activityIn(call, addresses) };
}
