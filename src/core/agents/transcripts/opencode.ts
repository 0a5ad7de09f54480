// opencode and its fork Kilo keep all conversations in one SQLite database.
import { join, resolve } from 'node:path';
import { connect, type SqlValue } from '../../store/sqlite.js';
import { modifiedAt } from './files.js';
import { parseJson, stringAt, sumAt, textAt, timeAt, valueAt } from './json.js';
import {
  type AgentProcess,
  type Ending,
  type Entry,
  promptEntry,
  type Reader,
  replyEntries,
  type Transcript,
} from './reader.js';

interface Session {
  id: string;
  title: string;
}

const SESSIONS = 'SELECT id, title FROM session';
const MESSAGES =
  'SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created DESC, id DESC LIMIT ? OFFSET ?';
const PARTS = 'SELECT data FROM part WHERE message_id = ? ORDER BY id';
const PAGE_ROWS = 50;
const BUSY_TIMEOUT_MS = 1000;

type Query = <Row>(sql: string, ...values: SqlValue[]) => Row[];

function withDatabase<T>(path: string, read: (query: Query) => T): T {
  const connection = connect(path, { readOnly: true });
  try {
    // One transaction, so that a message and its parts are from the same moment.
    connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; BEGIN`);
    return read(<Row>(sql: string, ...values: SqlValue[]) => connection.prepare(sql).all(...values) as Row[]);
  } finally {
    connection.close();
  }
}

function endingOf(message: unknown): Ending | undefined {
  const error = stringAt(message, 'error.name');
  if (error) return error === 'MessageAbortedError' ? 'interrupted' : 'error';
  return /^(stop|length)$/.test(stringAt(message, 'finish') ?? '') ? 'finished' : undefined;
}

function parse(message: unknown, allParts: unknown[]): Entry[] {
  const parts = allParts.filter((part) => !valueAt(part, 'synthetic'));
  const text = textAt({ parts }, 'parts');
  if (stringAt(message, 'role') === 'user') return promptEntry(text, timeAt(message, 'time.created'));
  const tokens = valueAt(message, 'tokens');
  const ending = endingOf(message);
  return replyEntries({
    text,
    time: timeAt(message, 'time.completed') ?? timeAt(message, 'time.created'),
    callsTool: parts.some((part) => stringAt(part, 'type') === 'tool'),
    usage: {
      inputTokens: sumAt(tokens, 'input', 'cache.read', 'cache.write'),
      outputTokens: sumAt(tokens, 'output', 'reasoning'),
    },
    ending,
    error: ending === 'error' ? stringAt(message, 'error.data.message') : undefined,
  });
}

function* entriesIn(path: string, session: string): Generator<Entry> {
  for (let offset = 0; ; offset += PAGE_ROWS) {
    const page = withDatabase(path, (query) =>
      query<{ id: string; data: string }>(MESSAGES, session, PAGE_ROWS, offset).map(({ id, data }) =>
        parse(
          parseJson(data),
          query<{ data: string }>(PARTS, id).map((part) => parseJson(part.data)),
        ),
      ),
    );
    yield* page.flatMap((entries) => entries.reverse());
    if (page.length < PAGE_ROWS) return;
  }
}

/** A long title is shortened in the pane's. */
const isShownAs = (title: string, shown: string) =>
  title === shown || (/(\.{3}|…)$/.test(shown) && title.startsWith(shown.replace(/(\.{3}|…)$/, '')));

function readerFor(name: string): Reader {
  function sessions(agent: AgentProcess, condition: string, value: string): (Session & { path: string })[] {
    const folder = join(agent.variable('XDG_DATA_HOME') ?? join(agent.home, '.local/share'), name);
    const path = resolve(folder, agent.variable(`${name.toUpperCase()}_DB`) ?? `${name}.db`);
    if (!modifiedAt(path)) return [];
    const rows = withDatabase(path, (query) => query<Session>(`${SESSIONS} WHERE ${condition}`, value));
    return rows.map((row) => ({ ...row, path }));
  }
  const transcriptOf = ({ id, title, path }: Session & { path: string }): Transcript => ({
    id,
    entries: () => entriesIn(path, id),
    title: () => title,
  });
  const shownTitle = ({ paneTitle }: AgentProcess) => /^(?:OC|Kilo[\w ]*) \| (.+)$/.exec(paneTitle)?.[1];
  return {
    withId(agent, id) {
      const [session] = sessions(agent, 'id = ?', id);
      const shown = shownTitle(agent);
      // Another title means that the user has switched to another conversation.
      return session && (shown === undefined || isShownAs(session.title, shown))
        ? transcriptOf(session)
        : undefined;
    },
    ofTitle(agent) {
      const shown = shownTitle(agent);
      if (shown === undefined) return undefined;
      const [match, ...others] = sessions(agent, 'directory = ? AND parent_id IS NULL', agent.cwd).filter(
        ({ title }) => isShownAs(title, shown),
      );
      return match && others.length === 0 ? transcriptOf(match) : undefined;
    },
  };
}

export const reader = readerFor('opencode');
export const kiloReader = readerFor('kilo');
