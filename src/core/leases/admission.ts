import { isAgent, type LeaseState } from './lease-state.js';
import type { Refusal } from './transitions.js';

export interface WriteRequest {
  actor: string;
  /** The fence that the writer last saw. The write is refused if the fence has changed since. */
  fence?: number;
  /** The token of the launch that reserved the terminal. No other writer may use a reserved terminal. */
  token?: string;
  kills?: boolean;
}

/** What the user is doing in a terminal. */
export interface UserActivity {
  /** The user pressed a key in the last few seconds. */
  typing: boolean;
  /** The pane is in copy mode or shows a picker. */
  browsing: boolean;
  /** The terminal is the active pane of a focused client. */
  viewing: boolean;
}

export type Verdict = 'admitted' | Refusal | 'person_typing';

export function admitWrite(
  { fence, grant, unreconciled }: LeaseState,
  request: WriteRequest,
  user: UserActivity,
): Verdict {
  const byAgent = isAgent(request.actor);
  if (request.kills && !byAgent) return 'admitted';
  if (unreconciled && byAgent) return 'lease_unreconciled';
  if (request.fence !== undefined && (!grant || request.fence !== fence)) return 'lease_lost';
  if (grant?.state === 'reserved') return request.token === grant.token ? 'admitted' : 'terminal_starting';
  if (grant && (grant.holder !== request.actor || grant.state === 'handoff')) return 'lease_held';
  if (byAgent && (user.browsing || (user.typing && !grant))) return 'person_typing';
  return 'admitted';
}
