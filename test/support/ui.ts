import { actionNames, keyTable } from '../../src/core/config/key-table.js';
import { initialState } from '../../src/ui/state/model.js';
import { reduce } from '../../src/ui/state/reducer.js';

export const terminal = (address, paneId, more) => ({
  address,
  name: address.split(':')[1],
  paneId,
  active: true,
  command: 'bash',
  cwd: '/home/me/code',
  status: 'idle',
  agent: null,
  exitCode: null,
  lease: null,
  ...more,
});

export const workspace = (name, terminals, more) => ({
  name,
  key: `key-${name}`,
  root: `/home/me/${name}`,
  managed: true,
  running: true,
  instance: 'i1',
  sessionId: '$1',
  git: null,
  terminals,
  ...more,
});

export const lease = (holder, more) => ({
  holder,
  kind: holder === 'you' ? 'person' : 'agent',
  fence: 42,
  state: 'live',
  expiresAt: holder === 'you' ? null : new Date(25_000).toISOString(),
  pid: null,
  handoffTo: null,
  displaced: null,
  waiting: [],
  ...more,
});

export const listed = (workspaces) => ({ kind: 'listed', workspaces, now: 0 });

/** The state and effects after these messages. A string is a key. */
export function after(messages, size = { columns: 100, rows: 24 }, adjust = (state) => state) {
  let state = adjust(initialState({ size, cwd: '/home/me/here', home: '/home/me', now: 0 }));
  const effects = [];
  for (const given of messages) {
    const message =
      typeof given === 'string'
        ? { kind: 'key', key: { name: given, text: given.length === 1 ? given : '' } }
        : given;
    const next = reduce(state, message);
    state = next.state;
    effects.push(...next.effects);
  }
  return { state, effects, requests: effects.flatMap(({ request }) => request ?? []) };
}

/** The default keys, as a list. */
export const bindings = actionNames.map((action) => ({ action, ...keyTable[action] }));
