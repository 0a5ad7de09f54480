import type { Call, Context } from '../context.js';
import { PERSON } from '../types.js';
import type { Profile } from '../store/profile-format.js';
import { combine } from './profile.js';

/** The profiles that restrict all of an agent's terminals, from `agent_profile` and `mcp --profile`. */
export function ceilingNames(call: Context & Pick<Call, 'actor'>): string[] {
  if (call.actor === PERSON) return [];
  return [
    ...new Set([
      call.preferences().agent_profile,
      call.scope?.profile ?? '',
      ...(call.callersCeiling?.names ?? []),
    ]),
  ]
    .filter(Boolean)
    .sort();
}

export async function ceilingOf(call: Call, root: string): Promise<Profile | undefined> {
  const names = ceilingNames(call);
  const own = call.actor === PERSON ? undefined : call.scope?.sandboxed?.profile;
  if (names.length === 0) return own;
  const { profileCatalogue } = await import('./catalogue.js');
  return combine((await profileCatalogue(call, call.scope?.root ?? root)).resolve(names), own);
}
