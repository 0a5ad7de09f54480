import { isAgent, type LeaseState } from './lease-state.js';
import type { Refusal } from './transitions.js';

export interface WriteRequest {
  actor: string;
  /** The fence that the writer saw. The write dies with it. */
  fence?: number;
  /** The spawn token, which alone opens a reserved terminal. */
  token?: string;
  kills?: boolean;
}

/** What the person is doing in a terminal: keys in the last seconds, or a look at copy mode or a picker. */
export interface UserActivity {
  typing: boolean;
  browsing: boolean;
  /** It is the active pane of a client that has the focus. */
  viewing: boolean;
}

export type Verdict = 'admitted' | Refusal | 'person_typing';

export function admitWrite(
  { fence, grant: grant, unreconciled }: LeaseState,
  claim: WriteRequest,
  person: UserActivity,
): Verdict {
  const byAgent = isAgent(claim.actor);
  if (claim.kills && !byAgent) return 'admitted';
  if (unreconciled && byAgent) return 'lease_unreconciled';
  if (claim.fence !== undefined && (!grant || claim.fence !== fence)) return 'lease_lost';
  if (grant?.state === 'reserved') return claim.token === grant.token ? 'admitted' : 'terminal_starting';
  if (grant && (grant.holder !== claim.actor || grant.state === 'handoff')) return 'lease_held';
  if (byAgent && (person.browsing || (person.typing && !grant))) return 'person_typing';
  return 'admitted';
}
