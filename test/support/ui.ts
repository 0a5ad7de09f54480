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

export const keyNamed = (name) => ({ name, text: name === 'space' ? ' ' : name.length === 1 ? name : '' });

/** A key that comes `gap` milliseconds after the message before it. */
export const pressed = (name, gap) => ({ kind: 'key', key: keyNamed(name), gap });

/** Text, key by key. */
export const typed = (text, gap) =>
  Array.from(text, (one) => pressed({ ' ': 'space', '\n': 'enter', '\t': 'tab' }[one] ?? one, gap));

const UNHURRIED_MS = 3000;

/**
 * The state and effects after these messages, on a simulated clock. A string is a key after a long pause.
 * A function makes its message from what has happened so far, or returns none.
 */
export function continuing(start, messages) {
  let state = start;
  let timers = [];
  const effects = [];
  const sofar = () => ({
    state,
    effects,
    requests: effects.flatMap(({ kind, request }) => (kind === 'call' ? request : [])),
  });
  function deliver(message, at) {
    const next = reduce(state, message, at);
    state = next.state;
    for (const effect of next.effects) {
      const until = at + effect.ms;
      if (effect.kind === 'hold') timers.push({ until, message: { kind: 'hold-ended', key: effect.key } });
      else if (effect.kind === 'delay')
        timers.push({ until, message: { kind: 'update', update: effect.update } });
      else effects.push(effect);
    }
  }
  function runTimers(now) {
    for (;;) {
      const [next, ...later] = timers.toSorted((a, b) => a.until - b.until);
      if (!next || next.until > now) return;
      timers = later;
      deliver(next.message, next.until);
    }
  }
  let now = state.clock;
  for (const given of messages) {
    runTimers((now += given.gap ?? UNHURRIED_MS));
    const message =
      typeof given === 'string' ? pressed(given) : typeof given === 'function' ? given(sofar()) : given;
    if (message) deliver(message, now);
  }
  runTimers(Infinity);
  return sofar();
}

/** The same, from the first screen. */
export const after = (messages, size = { columns: 100, rows: 24 }, adjust = (state) => state) =>
  continuing(adjust(initialState({ size, cwd: '/home/me/here', home: '/home/me', now: 0 })), messages);

/** Answers the latest query, as the runtime would. */
export const answered =
  (result) =>
  ({ effects }) => ({
    kind: 'update',
    update: effects.findLast(({ kind }) => kind === 'query').done({ result }),
  });

/** The default keys, as a list. */
export const bindings = actionNames.map((action) => ({ action, ...keyTable[action] }));
