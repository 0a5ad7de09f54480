import type { Tmux } from './gateway.js';
import { field, rowKind } from './rows.js';

const sessionRows = rowKind('session', {
  id: field.word('session_id'),
  name: field.text('session_name'),
  attachedAt: field.number('session_last_attached'),
  createdAt: field.number('session_created'),
});

const clientRows = rowKind('client', {
  name: field.text('client_name'),
  sessionId: field.word('session_id'),
  lastSession: field.text('client_last_session'),
});

export interface RecentSessions {
  /** Session ids, most recently used first. */
  sessions: string[];
  /** The session that the client is in. */
  current: string | null;
}

export async function recentSessions(tmux: Tmux, clientName: string | undefined): Promise<RecentSessions> {
  const { stdout } = await tmux.request(
    [
      ['list-sessions', '-F', sessionRows.format],
      ['list-clients', '-F', clientRows.format],
    ],
    { repeatable: true },
  );
  const client = clientRows.parse(stdout).find(({ name }) => name === clientName);
  // tmux reports times in whole seconds, so the client's own two sessions are placed by what it knows.
  const rank = ({ id, name }: { id: string; name: string }) =>
    id === client?.sessionId ? 2 : Number(name === client?.lastSession);
  const sessions = sessionRows
    .parse(stdout)
    .sort((a, b) => rank(b) - rank(a) || b.attachedAt - a.attachedAt || b.createdAt - a.createdAt);
  return { sessions: sessions.map(({ id }) => id), current: client?.sessionId ?? null };
}
