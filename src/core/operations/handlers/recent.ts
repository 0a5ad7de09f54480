import type { Call } from '../../context.js';
import { type RecentSessions, recentSessions } from '../../tmux/recent-sessions.js';

export const recent = ({ tmux, env }: Call): Promise<RecentSessions> =>
  recentSessions(tmux, env.LEASEMUX_CLIENT);
